"""Seats and bets in a heat: nobody may join or sit out, and a player who leaves is eliminated."""

from copy import deepcopy
from dataclasses import dataclass

from core.game import refusals
from core.game.actions import PlaceBet, StartHeat
from core.game.bets import Bet
from core.game.hand import Hand
from core.game.heat import Heat
from core.game.log import Decided
from core.game.round import Round, Spot
from core.game.seating import Seating
from core.game.seats import Seat
from core.game.sitting import Sitting
from core.game.state import TableState

MISSES_TO_BE_OUT = 2


def start_heat(state: TableState, start: StartHeat, now: float) -> None:
    """Open a closed table for a heat and seat its players. Refuse to restart the same heat."""
    last = state.sitting.heat
    if not state.is_closed or (last and last.name == start.heat.name):
        raise refusals.StaleDecision
    state.rules, state.former_rules = start.rules, None
    state.shoe.refit(start.rules)
    state.open_next_round()
    state.is_closed, state.last_round, state.reserved_for = False, None, start.heat.name
    state.sitting = Sitting(state.round_number, heat=deepcopy(start.heat))
    state.seats = [Seat(player, now) for player in start.heat.players]
    state.active_at = state.waiting_since = now


@dataclass(slots=True)
class HeatSeating(Seating):
    """The `Seating` of a table that is playing a heat.

    Here a seat's `strikes` count the hands in a row for which its player neither bet nor moved.
    """

    heat: Heat

    @property
    def is_over(self) -> bool:
        """True if no round is in play and the heat has run out of hands or of players.

        The last player left wins at once, provided that they have made a bet or a move.
        """
        state, heat = self.state, self.heat
        if state.live_round:
            return False
        if state.sitting.rounds >= heat.hands or not state.seats or heat.is_deserted:
            return True
        return bool(heat.lasted) and len(state.seats) == 1 and state.seats[0].player in heat.played

    def seat(self, player: str) -> Seat:
        raise refusals.NotInHeat

    def unseat(self, seat: Seat) -> None:
        Seating.unseat(self, seat)
        if seat.player in self.heat.awaited:
            self.heat.forget(seat.player)
            self.heat.no_shows += 1
        elif not self.heat.is_decided:
            self.heat.lasted[seat.player] = self.state.sitting.rounds
        self._update_betting_clock()

    def place_bet(self, action: PlaceBet, funds: int) -> None:
        if self.state.seat_of(action.player) is None:
            raise refusals.NotInHeat
        Seating.place_bet(self, action, funds)
        self.heat.check_in(action.player)

    def close_betting(self) -> bool:
        for seat in list(self.state.seats):
            if seat.player in self.heat.awaited:
                self.unseat(seat)
        return not self.is_over

    def deal_in(self) -> list[Spot]:
        """Return a spot for every seat. A player who has not bet is dealt in at the minimum."""
        spots = []
        for number, seat in enumerate(self.state.seats, start=1):
            seat.strikes += 1
            if seat.bet:
                self._mark_present(seat)
            bet = seat.bet or Bet(self.state.rules.min_bet)
            spots.append(Spot(number, seat.player, bet, [Hand((), bet.main)]))
            seat.bet, seat.last_bet, seat.contribution = None, bet, ""
        return spots

    def end_round(self, round_: Round) -> None:
        state = self.state
        state.active_at, state.waiting_since, state.nudged = self.now, None, False
        moved = {e.seat for e in round_.log if type(e) is Decided and not e.absence}
        for spot in round_.spots:
            if seat := state.seat_of(spot.player):
                if spot.seat in moved:
                    self._mark_present(seat)
                is_short = state.sitting.stacks[spot.player] < state.rules.min_bet
                if is_short or seat.strikes >= MISSES_TO_BE_OUT:
                    self.unseat(seat)
        if first := state.seat_of(round_.spots[0].player):
            state.seats.remove(first)
            state.seats.append(first)
        self._update_betting_clock()

    def _mark_present(self, seat: Seat) -> None:
        seat.strikes = 0
        if seat.player not in self.heat.played:
            self.heat.played.append(seat.player)

    def _update_betting_clock(self) -> None:
        """Start the betting countdown between rounds, whether or not anyone has bet."""
        state = self.state
        if state.live_round:
            return
        if not state.seats:
            state.waiting_since = None
        elif state.waiting_since is None:
            state.waiting_since = self.now
