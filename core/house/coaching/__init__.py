"""Perfect play, and how far a person's was from it."""
