"""The table's buttons. An id names the decision that it was drawn for, and needs no memory."""

from collections.abc import Sequence
from typing import Literal

from core.chat.message import Button
from core.chat.text import terms
from core.chat.text.locale import Locale
from core.game.actions import Decision
from core.game.moves import Move
from core.game.refusals import StaleDecision
from core.game.rules import Rules
from core.game.view import RoundView, TableView

MOVE_KEYS = {
    Move.HIT: "h",
    Move.STAND: "s",
    Move.DOUBLE: "d",
    Move.SPLIT: "p",
    Move.SURRENDER: "r",
    Move.INSURE: "i",
    Move.EVEN_MONEY: "e",
    Move.DECLINE: "n",
}


def encode_decision(decision: Decision) -> str:
    return f"{decision.table}.{decision.round}.{decision.step}"


def decode_decision(text: str) -> Decision:
    try:
        table, round_number, step = text.split(".")
        return Decision(table, int(round_number), int(step))
    except ValueError:
        raise StaleDecision from None


def buttons_for(view: TableView, locale: Locale) -> list[Sequence[Button]]:
    join = Button("join", locale.text("Join"), key="j")
    if view.is_closed:
        return [[join]]
    at = encode_decision(view.decision)
    seating = [join, _leave(view, locale)]
    if view.round and view.round.phase != "over":
        if view.round.rules.hints:
            seating.append(Button(f"hint:{at}", locale.text("Hint"), key="?"))
        return [_moves(view.round, at, locale), seating]
    amounts = [
        Button(f"bet:{at}:{bet}", locale.text("Bet {amount}", amount=bet), "primary", str(number))
        for number, bet in enumerate(suggested_bets(view.rules), start=1)
    ]
    same = Button(f"bet:{at}:same", locale.text("Same bet"), key="b")
    other = Button(f"other:{at}", locale.text("Other…"), key="o")
    return [amounts, [same, other, *seating]]


def suggested_bets(rules: Rules) -> list[int]:
    least, most = rules.min_bet, rules.max_bet
    amounts = {min(least * times, most) for times in (1, 5, 10, 25)}
    return sorted(amounts if len(amounts) > 2 else amounts | {(least + most) // 2})


def _leave(view: TableView, locale: Locale) -> Button:
    """Anyone may press it at any moment, so its id lasts from the deal to the result."""
    since = Decision(view.decision.table, view.round_number, 1 if view.round else 0)
    return Button(f"leave:{encode_decision(since)}", locale.text("Leave"), key="l")


def _moves(round_: RoundView, at: str, locale: Locale) -> list[Button]:
    offered = {move for spot in round_.spots for move in spot.moves}
    return [
        Button(f"play:{at}:{move}", locale.text(terms.MOVE_LABELS[move]), _style(move), key)
        for move, key in MOVE_KEYS.items()
        if move in offered
    ]


def _style(move: Move) -> Literal["plain", "primary"]:
    return "primary" if move in (Move.HIT, Move.STAND, Move.DECLINE) else "plain"
