"""Betting and playing at each kind of table, for the commands and buttons to share."""
