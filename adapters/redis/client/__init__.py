"""Connecting to Redis, and sending it commands and scripts."""
