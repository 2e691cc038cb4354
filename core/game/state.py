"""All that a table remembers, and what follows from it about time. This is a stored format."""

from collections import Counter
from dataclasses import dataclass, field

from core.game.actions import Decision
from core.game.games import game_of
from core.game.round import Round
from core.game.rules import Rules
from core.game.seats import Seat, is_bot
from core.game.shoe import Shoe
from core.game.shuffle import CardSource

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
    """When the first bet came, or the offers or the turn began."""
    nudged: bool = False
    """Half of that time is used, and whoever is holding things up should hear of it."""
    strikes_away: dict[str, int] = field(default_factory=dict)
    """Those of people who have got up, which they find again when they sit down."""
    is_change_new: bool = False
    """The deal fell due as the rules changed, so its round must announce them."""

    @classmethod
    def new(cls, table_id: str, rules: Rules, cards: CardSource) -> "TableState":
        return cls(rules, Shoe.new(table_id, 1, rules, cards.new_seed(), cards.new_seed()))

    @property
    def live_round(self) -> Round | None:
        return self.round if self.round and self.round.phase != "over" else None

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self.seats if not is_bot(seat.player)]

    def seat_of(self, player: str) -> Seat | None:
        for seat in self.seats:
            if seat.player == player:
                return seat
        return None

    def open_next_round(self) -> None:
        self.round = None
        self.round_number += 1

    def stakes(self) -> Counter[str]:
        """The chips that each player has on the table."""
        stakes = Counter({seat.player: seat.bet.total for seat in self.seats if seat.bet})
        if round_ := self.live_round:
            peeks = game_of(round_.rules).peeks(round_.upcard, round_.rules)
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
        """When the cards come, the offers close or the turn ends."""
        if self.waiting_since is None:
            return None
        if round_ := self.live_round:
            return self.waiting_since + round_.rules.turn_seconds
        wait = 0
        for seat in self.seats:
            if not seat.bet and not is_bot(seat.player):
                wait = max(wait, SAT_OUT_SECONDS if seat.sat_out else self.rules.bet_seconds)
        return self.waiting_since + wait

    @property
    def due_at(self) -> float | None:
        """When the table next needs a `Tick`."""
        if self.is_closed:
            return None
        if (deadline := self.deadline) is None:
            last_seen = min((seat.active_at for seat in self.people), default=self.active_at)
            return last_seen + IDLE_SECONDS
        round_ = self.live_round
        if round_ and not self.nudged and len(self.people) > 1:
            return deadline - round_.rules.turn_seconds / 2
        return deadline
