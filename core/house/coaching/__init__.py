"""Solves rule sets for perfect play, and grades people's decisions against it."""
