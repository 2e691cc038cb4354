"""Makes a table safe to play after its stored state was rolled back, as by restoring a backup.

Play went on after the state was saved, so people may have seen the rest of the round, the rest of
the shoe and both seeds.
"""

from core.game.round import Round
from core.game.shuffle import CardSource
from core.game.state import TableState


def discard_known_cards(state: TableState, cards: CardSource, now: float) -> None:
    """Cancel the round in play, and replace the shoe's seeds.

    In a heat the hand is dealt again with the same bets. At any other table every bet is taken
    off, and the caller must return the stakes.
    """
    round_, heat = state.live_round, state.live_heat
    state.shoe.distrust(cards)
    if round_:
        state.round, state.nudged = None, False
        # The round keeps its number, so change the table id to make its old buttons stale.
        state.closings = max(state.closings + 1, int(now))
    if round_ and heat:
        _put_bets_back(state, round_)
        state.waiting_since = now
    elif not heat:
        state.waiting_since = None
        for seat in state.seats:
            seat.bet, seat.contribution = None, ""


def _put_bets_back(state: TableState, round_: Round) -> None:
    for spot in round_.spots:
        if seat := state.seat_of(spot.player):
            if seat.strikes:  # The table made the bet, and will count the miss again.
                seat.strikes -= 1
            else:
                seat.bet = spot.bet
