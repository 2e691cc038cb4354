"""Looks for a final's bets in whatever is shown before the deal, to anyone but the bettor."""

import re
from collections import defaultdict

from core.game.log import Settled
from tests.faults.simulator.channels import lines_of, named_in

TELLING_BETS = range(103, 300, 2)
"""Amounts that people choose nowhere else."""
_HAND_TOTALS = set(range(32))
_NUMBER = re.compile(r"\b\d+(?:,\d{3})*\b")


class Seals:
    def __init__(self, counts):
        self._counts = counts
        self._sealed = {}  # by place and player: the numbers that would give their bet away
        self._known = defaultdict(set)  # likewise: those that may stand beside their name anyway

    def note(self, place, state):
        self._sealed[place] = sealed = {}
        if not (state and state.live_heat):
            return
        stacks = state.sitting.stacks
        for player, stack in stacks.items():
            self._known[place, player].add(stack)
        for spot in state.round.spots if state.round else ():
            log = state.round.log
            nets = [each.net for each in log if type(each) is Settled and each.seat == spot.seat]
            amounts = spot.bet.main, spot.insurance, sum(nets), *nets
            self._known[place, spot.player].update(map(abs, amounts))
        for seat in state.seats:
            if seat.bet and (bet := seat.bet.main) in TELLING_BETS:
                telling = {bet, stacks[seat.player] - bet}
                sealed[seat.player] = telling - self._known[place, seat.player] - _HAND_TOTALS

    def leaks(self, place, message, reader=None):
        if not (sealed := self._sealed.get(place)):
            return
        self._counts["messages searched for a sealed bet"] += 1
        for line in lines_of(message):
            numbers = {int(each.replace(",", "")) for each in _NUMBER.findall(str(line))}
            for player in named_in(line):
                if player != reader and numbers & sealed.get(player, set()):
                    yield f"the sealed bet of {player} was shown in {place.channel}"
