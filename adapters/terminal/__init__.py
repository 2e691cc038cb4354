"""The terminal adapter, with which `upcard play` runs the chat locally."""
