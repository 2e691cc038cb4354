"""The table in a channel: its message, and what keeps that up to date."""
