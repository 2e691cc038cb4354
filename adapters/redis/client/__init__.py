"""Reaching Redis, and sending it commands and scripts."""
