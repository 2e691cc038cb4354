"""Keeping public messages and their pings the same as the store."""
