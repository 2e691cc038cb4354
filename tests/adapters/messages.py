"""Messages to hand to an adapter."""

from core.chat.message import Message, Text


def say(*spans):
    """Return a message of one line."""
    return Message([Text([spans])])
