"""What a server's admins decide, and whether the bot is still in it."""
