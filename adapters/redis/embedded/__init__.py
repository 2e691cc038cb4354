"""The server that Upcard runs for itself."""
