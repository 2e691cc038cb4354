"""Adapters to the chat platforms and Redis. Each only translates, and imports no other."""
