"""A server's config, bans, moderation and seasons, and whether the bot is still in the server."""
