"""Posting and deleting single messages."""

from contextlib import suppress
from hashlib import sha256

from core.chat.message import Message
from core.chat.platform import Platform, Undelivered
from core.house.model.place import Place


async def post_once(platform: Platform, place: Place, message: Message, key: str) -> None:
    """Post a message that is not kept up to date. A follow-up edit that fails is not retried.

    So where a Slack workspace bars edits, the people in the message stay "@someone".
    """
    message_id = await platform.post(place, message, key)
    if platform.needs_edit(place, message_id):
        with suppress(Undelivered):
            await platform.pace(place, message_id)
            await platform.edit(place, message_id, message)


async def discard(platform: Platform, place: Place, message_id: str) -> None:
    """Delete a message, and ignore any failure to do so."""
    with suppress(Undelivered):
        await platform.delete(place, message_id)


def key_for(*facts: object) -> str:
    """Return an idempotency key for `Platform.post`, which is the same for the same facts."""
    return sha256(repr(facts).encode()).hexdigest()[:24]
