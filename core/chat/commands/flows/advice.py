"""Words a hint for a hand at any kind of table."""

import math

from core.chat.dispatch.call import Call
from core.chat.message import Block, Cards, Note, Rows, Text
from core.chat.text.catalogue import Fact, Phrase, Rounded, Signed
from core.chat.text.terms import label_of
from core.game.events import HintTaken
from core.game.moves import Move, Situation
from core.house.tables.snapshot import Played

_AVERAGES = Phrase(
    "Each figure is the chips that the move wins or loses on average, from a full shoe."
)
_RESPLITS = Phrase("Split assumes that you split again whenever you may.")


async def advice(call: Call, played: Played) -> list[Block]:
    situation = next(event.situation for event in played.events if isinstance(event, HintTaken))
    rules = played.table.rules_in_play
    values = (await call.solve(rules)).values(situation)
    locale, best = call.locale, next(iter(values))
    rows = [
        locale.lines([label_of(move, rules), Signed(value * situation.bet, 1)])
        for move, value in values.items()
    ]
    verdict = locale.line(
        "{facing}: <b>{move}</b> is best.", facing=facing(situation), move=label_of(best, rules)
    )
    note = locale.line([_AVERAGES, " ", _RESPLITS] if Move.SPLIT in values else _AVERAGES)
    return [Text([verdict]), Rows(rows), Note([note])]


def facing(situation: Situation) -> Fact:
    """Return words for the player's hand, and for the dealer's upcards if any are shown."""
    hand: Fact = Cards(situation.cards)
    if situation.doubled:
        hand = Phrase("{hand} after doubling", hand=hand)
    if not situation.upcards:
        return hand
    return Phrase("{hand} against {upcard}", hand=hand, upcard=Cards(situation.upcards))


def visible_cost(cost: float) -> Rounded:
    """Return a move's cost to one decimal, or to as many as keep it from reading as 0."""
    return Rounded(cost, max(1, -math.floor(math.log10(2 * cost)))) if cost > 0 else Rounded(0, 1)
