"""What the house needs of a store, and the ways to commit to it."""
