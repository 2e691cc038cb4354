"""Tournaments: their entries, their phases and their prizes. The hands are played as heats."""
