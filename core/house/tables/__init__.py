"""Actions at a table, and the rounds that they leave behind."""
