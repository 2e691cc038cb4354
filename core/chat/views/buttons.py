"""A table's buttons. An id names the decision that it was rendered for, so nothing is stored.

Discord refuses a click on an id that has just gone from the message. So a button that several
people may press keeps its id for the whole phase.
"""

import math
from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

from core.chat.message import Button
from core.chat.text.locale import Locale
from core.chat.text.terms import label_of
from core.game.actions import Decision
from core.game.games import GAMES
from core.game.moves import Move
from core.game.refusals import StaleDecision
from core.game.rules import Rules
from core.house.tables.snapshot import Snapshot, rules_stamp

MOVE_KEYS = {
    Move.HIT: "h",
    Move.STAND: "s",
    Move.DOUBLE: "d",
    Move.SPLIT: "p",
    Move.SURRENDER: "r",
    Move.INSURE: "i",
    Move.EVEN_MONEY: "e",
    Move.DECLINE: "n",
    Move.RESCUE: "re",
}
MOVE_NAMES = {game.word_for(move): move for game in GAMES.values() for move in Move}
"""The move for each word that people may type, in any of the games."""
_T = TypeVar("_T")
_ROUND_AMOUNTS = [5, *(first * 10**zeros for zeros in range(8) for first in (10, 25, 50))]


def encode_decision(decision: Decision) -> str:
    return f"{decision.table}.{decision.round}.{decision.step}"


def decode_decision(text: str) -> Decision:
    try:
        table, round_number, step = text.split(".")
        return Decision(table, int(round_number), int(step))
    except ValueError:
        raise StaleDecision from None


def decode_stamped(text: str) -> tuple[Decision, str]:
    """Return a bet button's decision, and the `rules_stamp` of the rules that it was shown with."""
    decision, _, stamp = text.partition("+")
    return decode_decision(decision), stamp


def decode_move(text: str) -> Move:
    if text not in MOVE_KEYS:
        raise StaleDecision
    return Move(text)


def table_buttons(table: Snapshot, locale: Locale) -> list[Sequence[Button]]:
    view, join = table.view, Button("join", locale.text("Join"), key="j")
    if view.is_closed:
        return [[join]]
    # Anyone may press Leave or Hint at any moment, so their ids do not change with each move.
    sitting = encode_decision(Decision(view.decision.table, 0, 0))
    leave = Button(f"leave:{sitting}", locale.text("Leave"), key="l")
    seating = [leave] if table.heat else [join, leave]
    solo = [solo_button(locale)] if table.settings.solo else []
    if round_ := table.live_round:
        deal = encode_decision(view.decision._replace(step=1))
        hint = [_hint(f"hint:{deal}", locale)] if round_.rules.hints else []
        return [*_moves(table, "play", locale), [*seating, *hint, *solo]]
    amounts, others = _bets(table, "bet", "other", locale)
    return [amounts, [*others, *seating, *solo]]


def private_buttons(
    table: Snapshot, control: Callable[[str], str], locale: Locale, *after_a_round: Button
) -> list[Sequence[Button]]:
    """Return a private table's buttons. `control` maps a name such as "bet" to an id's start."""
    if table.view.is_closed:
        return []
    if round_ := table.live_round:
        hint = _hint(f"{control('hint')}:{encode_decision(table.view.decision)}", locale)
        return [*_moves(table, control("play"), locale), *([[hint]] if round_.rules.hints else [])]
    amounts, others = _bets(table, control("bet"), control("other"), locale)
    return [amounts, [*others, *(after_a_round if table.view.round else ())]]


def in_fives(items: Sequence[_T]) -> list[Sequence[_T]]:
    """Split items into groups of five, the most buttons in a row and the most fields in a form."""
    return [items[start : start + 5] for start in range(0, len(items), 5)]


def share_button(what: str, locale: Locale) -> Button:
    return Button(f"share-{what}", locale.text("Share"), key="^")


def solo_button(locale: Locale) -> Button:
    return Button("solo", locale.text("Solo"), key="0")


def suggested_bets(rules: Rules) -> list[int]:
    """Return the minimum bet, and up to four round amounts that climb towards the maximum."""
    least, most = rules.min_bet, rules.max_bet
    rungs = [least, *(amount for amount in _ROUND_AMOUNTS if least < amount < most)]
    if len(rungs) < 4:
        middle = int(float(f"{(least + most) / 2:.2g}"))
        extras = [most, middle] if len(rungs) < 3 and least < middle < most else [most]
        return sorted({*rungs, *extras})
    steps = 3 if len(rungs) < 9 else 4
    return [rungs[math.ceil(step * (len(rungs) - 1) / steps)] for step in range(steps + 1)]


def _bets(
    table: Snapshot, bet: str, other: str, locale: Locale
) -> tuple[list[Button], list[Button]]:
    at = f"{encode_decision(table.view.decision)}+{rules_stamp(table.view.rules)}"
    amounts = [
        Button(f"{bet}:{at}:{n}", locale.text("Bet {amount}", amount=n), "primary", str(key))
        for key, n in enumerate(suggested_bets(table.view.rules), start=1)
    ]
    same = Button(f"{bet}:{at}:same", locale.text("Same bet"), key="b")
    return amounts, [same, Button(f"{other}:{at}", locale.text("Other…"), key="o")]


def _hint(control: str, locale: Locale) -> Button:
    return Button(control, locale.text("Hint"), key="?")


def _moves(table: Snapshot, control: str, locale: Locale) -> list[Sequence[Button]]:
    at, rules = encode_decision(table.view.decision), table.rules_in_play
    buttons = [
        Button(f"{control}:{at}:{move}", locale.text(label_of(move, rules)), _style(move), key)
        for move, key in MOVE_KEYS.items()
        if move in table.view.moves
    ]
    return in_fives(buttons)


def _style(move: Move) -> Literal["plain", "primary"]:
    return "primary" if move in (Move.HIT, Move.STAND, Move.DECLINE) else "plain"
