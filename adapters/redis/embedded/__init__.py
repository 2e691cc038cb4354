"""The embedded server: a Valkey or Redis process that Upcard starts and manages itself."""
