"""A table's buttons. An id names the decision that it was rendered for, so nothing is stored.

Discord refuses a click on an id that has just gone from the message. So a button that several
people may press keeps its id for as long as any of them can use it.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Literal, TypeVar

from core.chat.message import Button
from core.chat.text.catalogue import Phrase
from core.chat.text.locale import Locale
from core.chat.text.terms import label_of
from core.game.actions import Decision
from core.game.bets import Bet, check_limits
from core.game.games import GAMES
from core.game.moves import Move, full_insurance, least_cost
from core.game.refusals import Refusal, StaleDecision
from core.game.rules import Rules
from core.game.seats import is_bot
from core.game.view import SeatView
from core.game.waiting_list import MOST_WAITING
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
SHARE = Phrase("Share")
_T = TypeVar("_T")
_ROW_LENGTH = 5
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
    """Return those buttons of a channel's table that can do something for someone."""
    view = table.view
    if view.is_closed:
        return [[join_button(locale)]]
    # Anyone may press Leave or Hint at any moment, so their ids do not change with each move.
    sitting = encode_decision(Decision(view.decision.table, 0, 0))
    has_people = view.waiting_list or not all(is_bot(seat.player) for seat in view.seats)
    leave = [Button(f"leave:{sitting}", locale.text("Leave"), key="l")] if has_people else []
    join = [join_button(locale)] if _needs_join(table) else []
    solo = [solo_button(locale)] if table.settings.solo else []
    if round_ := table.live_round:
        deal = encode_decision(view.decision._replace(step=1))
        may_ask = round_.rules.hints and not all(map(is_bot, view.hands_to_play))
        hint = [_hint(f"hint:{deal}", locale)] if may_ask else []
        return [*_moves(table, "play", view.moves, locale), [*join, *leave, *hint, *solo]]
    if view.reserved_for and not table.heat:
        return [[*leave, *solo]] if leave or solo else []
    most = max(view.sitting.stacks.values(), default=math.inf)  # Only a final has stacks.
    amounts, others = _bets(table, "bet", "other", most, locale)
    # Solo comes last, since it is the one to leave out if a full table needs all six.
    return [amounts, [*others, *join, *leave, *_free_chips(table, locale), *solo][:_ROW_LENGTH]]


def private_buttons(
    table: Snapshot,
    control: Callable[[str], str],
    funds: float,
    locale: Locale,
    extras: Sequence[Button] = (),
) -> list[Sequence[Button]]:
    """Return a private table's buttons, without the bets and moves that `funds` cannot pay for.

    `control` maps a name such as "bet" to an id's start. The `extras` end the last row.
    """
    view = table.view
    if view.is_closed:
        return []
    if round_ := table.live_round:
        bet = round_.spots[0].bet.main
        moves = [move for move in view.moves if _price(move, bet) <= funds]
        hint = [_hint(f"{control('hint')}:{encode_decision(view.decision)}", locale)]
        rows = [
            *_moves(table, control("play"), moves, locale),
            [*hint * round_.rules.hints, *extras],
        ]
    else:
        amounts, others = _bets(table, control("bet"), control("other"), funds, locale)
        rows = [amounts, [*others, *extras]]
    return [row for row in rows if row]


def in_fives(items: Sequence[_T]) -> list[Sequence[_T]]:
    """Split items into groups of five, the most buttons in a row and the most fields in a form."""
    return [items[start : start + _ROW_LENGTH] for start in range(0, len(items), _ROW_LENGTH)]


def share_button(what: str, locale: Locale) -> Button:
    return Button(f"share-{what}", locale.text(SHARE), key="^")


def join_button(locale: Locale) -> Button:
    return Button("join", locale.text("Join"), key="j")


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


def _needs_join(table: Snapshot) -> bool:
    """True if a newcomer could take a seat or wait for one, and no bet would simply seat them."""
    view = table.view
    if view.reserved_for or len(view.waiting_list) >= MOST_WAITING:
        return False
    people = sum(not is_bot(seat.player) for seat in view.seats)
    return bool(table.live_round) or people >= view.rules.seats


def _free_chips(table: Snapshot, locale: Locale) -> list[Button]:
    """Return a button that claims chips, if the result on show has left a player too few to bet."""
    if table.heat or not (table.round_on_show and table.settings.daily_chips):
        return []
    is_short = any(balance < table.view.rules.min_bet for balance in table.balances.values())
    return [Button("daily", locale.text("Free chips"))] if is_short else []


def _bets(
    table: Snapshot, bet: str, other: str, funds: float, locale: Locale
) -> tuple[list[Button], list[Button]]:
    """Return the buttons for set amounts and for other bets, among those that `funds` can pay."""
    view, rules = table.view, table.view.rules
    if funds < rules.min_bet:
        return [], []
    at = f"{encode_decision(view.decision)}+{rules_stamp(rules)}"
    offered = _bet_labels(rules, locale, with_maximum=bool(table.heat))
    amounts = [
        Button(f"{bet}:{at}:{amount}", label, "primary", str(key))
        for key, (amount, label) in enumerate(offered.items(), start=1)
        if amount <= funds
    ]
    others = [Button(f"{other}:{at}", locale.text("Other…"), key="o")]
    if table.heat and any(view.sitting.stacks[seat.player] < rules.max_bet for seat in view.seats):
        others.insert(0, Button(f"{bet}:{at}:all", locale.text("All in")))
    last_bets = {seat.last_bet for seat in view.seats if _may_repeat(seat, rules, funds)}
    if table.ref.is_private:  # One player's last bet may have a button already.
        last_bets -= {Bet(amount) for amount in offered}
    if last_bets:
        others.insert(0, Button(f"{bet}:{at}:same", locale.text("Same bet"), key="b"))
    return amounts, others


@lru_cache(maxsize=256)
def _bet_labels(rules: Rules, locale: Locale, *, with_maximum: bool) -> Mapping[int, str]:
    """Return the label of each amount that gets a button. A tournament often needs the maximum."""
    amounts = suggested_bets(rules)
    if with_maximum:
        amounts = sorted({*amounts[: _ROW_LENGTH - 1], rules.max_bet})
    return {amount: locale.text("Bet {amount}", amount=amount) for amount in amounts}


def _may_repeat(seat: SeatView, rules: Rules, funds: float) -> bool:
    if seat.last_bet is None or seat.last_bet.total > funds or is_bot(seat.player):
        return False
    with suppress(Refusal):
        check_limits(seat.last_bet, rules)
        return True
    return False


def _price(move: Move, bet: int) -> int:
    """Return the chips that the move's button stakes."""
    return full_insurance(bet) if move is Move.INSURE else least_cost(move, bet)


def _hint(control: str, locale: Locale) -> Button:
    return Button(control, locale.text("Hint"), key="?")


def _moves(
    table: Snapshot, control: str, moves: Collection[Move], locale: Locale
) -> list[Sequence[Button]]:
    at = encode_decision(table.view.decision)
    return move_buttons(f"{control}:{at}", moves, table.rules_in_play, locale)


def move_buttons(
    control: str, moves: Collection[Move], rules: Rules, locale: Locale
) -> list[Sequence[Button]]:
    """Return the rows of a button for each move. A button's id is `control`, then the move."""
    buttons = [
        Button(f"{control}:{move}", locale.text(label_of(move, rules)), _style(move), key)
        for move, key in MOVE_KEYS.items()
        if move in moves
    ]
    return in_fives(buttons)


def _style(move: Move) -> Literal["plain", "primary"]:
    return "primary" if move in (Move.HIT, Move.STAND, Move.DECLINE) else "plain"
