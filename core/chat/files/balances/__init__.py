"""Files of people's chips: those that an import reads, and those that an export writes."""
