"""Gives a hint for a hand at any kind of table."""

from core.chat.dispatch.call import Call
from core.chat.message import Block
from core.chat.views.hint import hint_blocks
from core.game.events import HintTaken
from core.house.tables.snapshot import Played


async def advice(call: Call, played: Played) -> list[Block]:
    situation = next(event.situation for event in played.events if isinstance(event, HintTaken))
    return hint_blocks(await call.solve(played.table.rules_in_play), situation, call.locale)
