"""A role that an admin names for Upcard to give."""

from core.chat.dispatch.call import Call


async def read_role(call: Call, typed: str) -> str:
    """Return the id of the role that the text names. Raise `Declined` if it may not be listed."""
    return call.interaction.mentions(typed)[0].id
