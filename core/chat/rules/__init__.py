"""House rules and settings as admins edit them."""
