"""Pure functions from a snapshot of a table or a tournament to a `Message`."""
