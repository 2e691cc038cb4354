"""The backups that Upcard makes by itself, and the saving and loading of a backup file."""
