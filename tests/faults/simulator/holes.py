"""Looks for the dealer's face-down cards in views, messages and logs.

A shoe holds several of each card, and a message may be late. So nothing looks for the hidden card
itself: whatever cards are named must all have lain face up in one round that the reader can see.
"""

import re
from collections import defaultdict
from copy import copy
from dataclasses import replace

from core.game.cards import PACK
from core.game.log import DEALER, Dealt, Decided, Revealed
from core.game.view import view_of_round
from tests.faults.simulator.examiner import is_training

_FACE_UP = {"classic": 1, "spanish-21": 1, "double-exposure": 2, "pontoon": 0}
"""How many of the dealer's cards show while anyone has a decision to make."""
_ROUNDS_KEPT = 10
"""Of each table. A late message is never as far behind as that."""
_RANKS = {"ace": "A", "10": "T", "jack": "J", "queen": "Q", "king": "K"}
_SUITS = {"♠": "S", "♥": "H", "♦": "D", "♣": "C"}
_CODES = re.compile(r"\b(?:[A2-9TJQK][SHDC])+\b")
_SPELLED = re.compile(
    r"\b(10|[A2-9TJQK]|ace|jack|queen|king)(?:([♠♥♦♣])| of (spades|hearts|diamonds|clubs))"
)


def cards_in(text):
    """Those written as "AS", "ASTD", "A♠" or "ace of spades"."""
    cards = {run[at : at + 2] for run in _CODES.findall(text) for at in range(0, len(run), 2)}
    for rank, sign, suit in _SPELLED.findall(text):
        cards.add(_RANKS.get(rank, rank) + (_SUITS.get(sign) or suit[0].upper()))
    return cards


class Holes:
    def __init__(self, counts):
        self._counts = counts
        self._rounds = defaultdict(dict)  # by ref, then table and number: what lies face up, down
        self._tables = defaultdict(set)  # by a place, or by server and person: the refs on show

    def note(self, ref, state):
        """Yields what is wrong."""
        kept = self._rounds[ref]
        for back, round_ in (1, state.last_round), (0, state.round):
            if round_:
                hands = round_.dealer, *(hand for spot in round_.spots for hand in spot.hands)
                face_up = {card.code for hand in hands for card in hand.cards}
                kept[state.shoe.table, state.round_number - back] = face_up, round_.holes
                viewer = (ref.server, round_.spots[0].player) if ref.is_private else ref.place
                self._tables[viewer].add(ref)
        for old in list(kept)[:-_ROUNDS_KEPT]:
            del kept[old]
        if state.round:
            yield from _given_away(state.round)

    def leaks(self, place, message, person):
        """`person` is whose deed it follows. Their private hands may be shown, or shared."""
        if is_training(message):
            return
        # As text, it has every field, and each card as its code.
        summary = message.summarize() if getattr(message, "summarize", None) else ()
        if (file := getattr(message, "attachment", None)) and file.is_picture:
            message = replace(message, attachment=replace(file, content=b""))  # Bytes spell cards.
        if not (named := cards_in(f"{message} {summary}")):
            return
        refs = sorted(self._tables[place] | self._tables[place.server, person])
        rounds = [each for ref in refs for each in self._rounds[ref].values()]
        face_up, holes = max(rounds, key=lambda each: len(named & each[0]), default=(set(), ()))
        if stray := sorted(named - face_up):
            yield f"{stray} came out in {place.channel}, where {holes} lay face down"
        elif len(holes) == 2:
            self._counts["messages searched for two hole cards"] += 1


def _given_away(round_):
    game, face_up = round_.rules.game, round_.dealer.cards
    if round_.phase != "over" and len(face_up) != _FACE_UP[game]:
        yield f"the dealer shows {face_up} in mid-round of {game}"
    logged = [
        each.card
        for each in round_.log
        if type(each) is Revealed or (type(each) is Dealt and each.seat == DEALER and each.card)
    ]
    if logged != list(face_up):
        yield f"a round's log has {logged} for a dealer who shows {face_up}"
    for each in round_.log:
        if type(each) is Decided and each.situation.upcards != face_up[: _FACE_UP[game]]:
            yield f"a decision in {game} was made against {each.situation.upcards}"
    if round_.holes:  # A total would name no card, but would change with them.
        other = copy(round_)
        other.hole, other.second_hole = _unlike(round_.hole), _unlike(round_.second_hole)
        if view_of_round(other) != view_of_round(round_):
            yield f"a view of {game} depends on {round_.holes}, which lie face down"


def _unlike(card):
    return card and PACK[("2" if card.value > 5 else "K") + ("S" if card.is_red else "H")]
