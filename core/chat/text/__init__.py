"""Parses what people type, and builds the translatable text that they read."""
