"""What the house knows of a person: limits, names, statistics and ranks."""
