"""From an interaction to the function that serves it."""
