"""A tournament's messages: the public one, its pings, and each entrant's qualifier."""
