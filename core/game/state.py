"""All that a table remembers, and what follows from it about time. This is a stored format."""

from collections import Counter
from dataclasses import dataclass, field

from core.game.actions import Decision
from core.game.games import game_of
from core.game.heat import Heat
from core.game.round import Round, Spot
from core.game.rules import Rules
from core.game.seats import Seat, Waiter, is_bot
from core.game.shoe import Shoe
from core.game.shuffle import CardSource
from core.game.sitting import Sitting

IDLE_SECONDS = 600
SAT_OUT_SECONDS = 5


@dataclass(slots=True)
class TableState:
    rules: Rules
    """For the next deal. A round keeps those that it was dealt with."""
    shoe: Shoe
    former_rules: Rules | None = None
    """Kept until the next deal, so that a change can be announced."""
    seats: list[Seat] = field(default_factory=list)
    round_number: int = 0
    round: Round | None = None
    """A finished round stays on show until somebody starts the next."""
    is_closed: bool = True
    closings: int = 0
    active_at: float = 0
    waiting_since: float | None = None
    """When the first bet came, or the offers, the turn or everyone's turns began."""
    nudged: bool = False
    """Some spot is."""
    strikes_away: dict[str, int] = field(default_factory=dict)
    """Those of people who have got up, which they find again when they sit down."""
    is_change_new: bool = False
    """The deal fell due as the rules changed, so its round must announce them."""
    last_round: Round | None = None
    """Its result stays on show while the next round's bets come in."""
    waiting_list: list[Waiter] = field(default_factory=list)
    sitting: Sitting = field(default_factory=Sitting)
    reserved_for: str = ""
    """The name of a heat. No round but its own is dealt, and no other sitting begins."""

    @classmethod
    def new(cls, table_id: str, rules: Rules, cards: CardSource) -> "TableState":
        return cls(rules, Shoe.new(table_id, 1, rules, cards.new_seed(), cards.new_seed()))

    @property
    def live_round(self) -> Round | None:
        return self.round if self.round and self.round.phase != "over" else None

    @property
    def dealt_at(self) -> float | None:
        """When the round in play was dealt, if there is one."""
        if (round_ := self.live_round) is None:
            return None
        # Format 2 did not store it. A seat is active as it bets, and not during its round.
        return round_.dealt_at or min((seat.active_at for seat in self.seats), default=0)

    @property
    def live_heat(self) -> Heat | None:
        return None if self.is_closed else self.sitting.heat

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self.seats if not is_bot(seat.player)]

    def seat_of(self, player: str) -> Seat | None:
        for seat in self.seats:
            if seat.player == player:
                return seat
        return None

    def open_next_round(self) -> None:
        self.round, self.last_round = None, self.round
        self.round_number += 1

    def stakes(self) -> Counter[str]:
        """The chips that each player has on the table."""
        stakes = Counter({seat.player: seat.bet.total for seat in self.seats if seat.bet})
        if round_ := self.live_round:
            peeks = game_of(round_.rules).peeks(round_.rules)
            for spot in round_.spots:
                stakes[spot.player] += sum(hand.wager for hand in spot.hands)
                # A peek settles insurance as the offers close.
                if round_.phase == "offers" or not peeks:
                    stakes[spot.player] += spot.insurance
        return stakes

    @property
    def decision(self) -> Decision:
        table = f"{self.shoe.table}-{self.closings}"
        if round_ := self.live_round:
            return Decision(table, self.round_number, round_.step)
        opens_next = self.is_closed or self.round is not None
        return Decision(table, self.round_number + opens_next, 0)

    @property
    def deadline(self) -> float | None:
        """When the cards come, the offers close or the next turn runs out."""
        if (since := self.waiting_since) is None:
            return None
        if round_ := self.live_round:
            return min(self.deadline_of(spot, round_) for spot in round_.waiting_for())
        if self.reserved_for or self.sitting.heat:
            return self._heat_deadline(since)
        deadline = since
        for seat in self.seats:
            if not seat.bet and not is_bot(seat.player):
                wait = SAT_OUT_SECONDS if seat.sat_out else self.rules.bet_seconds
                deadline = max(deadline, min(since + wait, seat.silent_at))
        return deadline

    def _heat_deadline(self, since: float) -> float | None:
        """A heat waits for every seat, however silent. Until it starts, no cards come."""
        if self.live_heat is None:
            return None
        return since if all(seat.bet for seat in self.seats) else since + self.rules.bet_seconds

    def deadline_of(self, spot: Spot, round_: Round) -> float:
        """That of a spot which the round is waiting for."""
        return max(self.waiting_since or 0, spot.moved_at) + round_.rules.turn_seconds

    def half_time_of(self, spot: Spot, round_: Round) -> float:
        return self.deadline_of(spot, round_) - round_.rules.turn_seconds / 2

    def gives_way_at(self, seat: Seat) -> float | None:
        """From when a newcomer may have a person's seat. None while they play, or have bet."""
        round_ = self.live_round
        if seat.bet or (round_ and (round_.spot_of(seat.player) or seat.awaits_first_bets)):
            return None
        return seat.active_at if seat.sat_out and not seat.is_called else seat.silent_at

    @property
    def clock_due_at(self) -> float | None:
        """When a deadline or a half-time comes, or else when a seat has been idle for too long."""
        if self.is_closed:
            return None
        if (deadline := self.deadline) is None:
            last_seen = min((seat.active_at for seat in self.people), default=self.active_at)
            return last_seen + IDLE_SECONDS
        if round_ := self.live_round:
            for spot in round_.waiting_for():
                if not spot.nudged:
                    deadline = min(deadline, self.half_time_of(spot, round_))
        return deadline

    @property
    def due_at(self) -> float | None:
        """When the table next needs a `Tick`."""
        if not self.waiting_list:
            return self.clock_due_at
        times = self.clock_due_at, self.waiting_list[0].until, *map(self.gives_way_at, self.seats)
        return min(time for time in times if time is not None)
