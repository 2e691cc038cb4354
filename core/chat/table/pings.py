"""The one ping for a decision that is holding a table up, which goes when the decision is made."""

from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256

from core.chat.platform import Platform, Undelivered
from core.chat.table.buttons import encode_decision
from core.chat.table.message import ping_message
from core.chat.text.locale import Locale
from core.house.place import Place
from core.house.tables.draws import Draws
from core.house.tables.snapshot import Snapshot


@dataclass
class Pings:
    draws: Draws
    platform: Platform
    locale: Locale

    async def update(self, table: Snapshot) -> bool:
        """False if another process got there first. Play goes on without a ping that fails."""
        place, old = table.place, table.posted
        wanted = encode_decision(table.view.decision) if table.people_to_ping else ""
        if old.ping_for == wanted:
            return True
        # Claimed before it is sent, so that nobody is pinged twice.
        claimed = old._replace(ping_for=wanted, ping_id="")
        if not await self.draws.swap_posted(table.ref, old, claimed):
            return False
        if old.ping_id:
            await discard(self.platform, place, old.ping_id)
        if wanted:
            with suppress(Undelivered):
                ping = ping_message(table, self.locale)
                sent = await self.platform.post(place, ping, post_key(table, "ping"))
                if not await self.draws.swap_posted(
                    table.ref, claimed, claimed._replace(ping_id=sent)
                ):
                    await discard(self.platform, place, sent)
        return True


async def discard(platform: Platform, place: Place, message_id: str) -> None:
    with suppress(Undelivered):
        await platform.delete(place, message_id)


def post_key(table: Snapshot, kind: str) -> str:
    """The same whenever the same thing is posted in place of the same message."""
    facts = kind, table.view.decision.table, table.version, table.posted
    return sha256(repr(facts).encode()).hexdigest()[:24]
