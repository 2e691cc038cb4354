"""Keeps public messages and their pings in sync with the store."""
