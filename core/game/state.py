"""A table's whole state, and the deadlines that follow from it. This is a stored format."""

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
ALONE_SECONDS = 300
"""The least time that a decision lasts for a person who keeps nobody waiting."""


@dataclass(slots=True)
class TableState:
    """Everything that is stored for one table, including its secrets. `Table` changes it."""

    rules: Rules
    """The rules for the next deal. A round in play keeps the rules that it was dealt with."""
    shoe: Shoe
    former_rules: Rules | None = None
    """The rules before a change, kept until the next deal so that the change can be announced."""
    seats: list[Seat] = field(default_factory=list)
    round_number: int = 0
    round: Round | None = None
    """The round in play, or a finished round that stays on show until the next is opened."""
    is_closed: bool = True
    closings: int = 0
    active_at: float = 0
    waiting_since: float | None = None
    """When the countdown for the betting, the offers or a turn began. None if none is running."""
    nudged: bool = False
    """True if any spot in the round is `nudged`: its player has used half their time."""
    strikes_away: dict[str, int] = field(default_factory=dict)
    """The strikes of people who have left their seats, restored if they sit down again."""
    is_change_new: bool = False
    """True if the rules changed just as the deal fell due, so the round must announce that."""
    last_round: Round | None = None
    """The previous round, whose result stays on show while the next round's bets come in."""
    waiting_list: list[Waiter] = field(default_factory=list)
    sitting: Sitting = field(default_factory=Sitting)
    reserved_for: str = ""
    """The name of the heat that the table is reserved for, or "". No other play may start."""
    company_since: float = 0
    """When `has_company` last became true during a round."""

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
        # Format 2 did not store it. A seat's `active_at` is that of its bet until the round ends.
        return round_.dealt_at or min((seat.active_at for seat in self.seats), default=0)

    @property
    def live_heat(self) -> Heat | None:
        return None if self.is_closed else self.sitting.heat

    @property
    def people(self) -> list[Seat]:
        return [seat for seat in self.seats if not is_bot(seat.player)]

    @property
    def has_company(self) -> bool:
        """True if a person's turn keeps another person or a heat waiting.

        Someone who has left in mid-round still counts, since their stake is held until it ends.
        """
        if self.reserved_for or self.waiting_list:
            return True
        players = {seat.player for seat in self.seats}
        if round_ := self.live_round:
            players.update([spot.player for spot in round_.spots])
        return len(players) > 1 and len(players) - sum(map(is_bot, players)) > 1

    def seat_of(self, player: str) -> Seat | None:
        for seat in self.seats:
            if seat.player == player:
                return seat
        return None

    def has_place_for(self, player: str) -> bool:
        """True if the player has a seat, or a place on the waiting list."""
        is_waiting = any(waiter.player == player for waiter in self.waiting_list)
        return is_waiting or self.seat_of(player) is not None

    def open_next_round(self) -> None:
        self.round, self.last_round = None, self.round
        self.round_number += 1

    def stakes(self) -> Counter[str]:
        """Return the chips that each player has on the table, in bets that are not settled."""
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
        """When the betting, the offers or the next turn times out. None if no countdown runs."""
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

    def is_deal_due(self, now: float) -> bool:
        """True if betting is over: every bet that is awaited is in, or time has run out."""
        return not self.live_round and (deadline := self.deadline) is not None and deadline <= now

    def _heat_deadline(self, since: float) -> float | None:
        """Return a reserved table's betting deadline, or None until its heat starts.

        A heat waits for every seat's bet, even that of an inactive player.
        """
        if self.live_heat is None:
            return None
        return since if all(seat.bet for seat in self.seats) else since + self.rules.bet_seconds

    def deadline_of(self, spot: Spot, round_: Round) -> float:
        """Return the time at which a spot that the round is waiting for times out."""
        return self._time_at(1, spot, round_)

    def half_time_of(self, spot: Spot, round_: Round) -> float:
        return self._time_at(0.5, spot, round_)

    def _time_at(self, share: float, spot: Spot, round_: Round) -> float:
        """Return when a spot will have used this share of the time for its decision.

        A person has two clocks, and the earlier one counts. The long clock runs from the start of
        the decision, so no coming and going can stall the table beyond it. The usual clock runs
        only in company, and from no earlier than its arrival, so no arrival ends a turn at once.
        """
        start, seconds = max(self.waiting_since or 0, spot.moved_at), round_.rules.turn_seconds
        if is_bot(spot.player):
            return start + share * seconds
        long_clock = start + share * max(seconds, ALONE_SECONDS)
        if not self.has_company:
            return long_clock
        return min(long_clock, max(start, self.company_since) + share * seconds)

    def gives_way_at(self, seat: Seat) -> float | None:
        """Return when a newcomer may take this seat, or None while its player plays or has bet."""
        round_ = self.live_round
        if seat.bet or (round_ and (round_.spot_of(seat.player) or seat.awaits_first_bets)):
            return None
        return seat.active_at if seat.sat_out and not seat.is_called else seat.silent_at

    @property
    def nudge_at(self) -> float | None:
        """When the next player will have used half the time for their decision, if any will."""
        if (round_ := self.live_round) is None:
            return None
        unnudged = [spot for spot in round_.waiting_for() if not spot.nudged]
        return min((self.half_time_of(spot, round_) for spot in unnudged), default=None)

    @property
    def timeout_at(self) -> float | None:
        """The deadline or, with no countdown running, when a seat or the table will be idle."""
        if self.is_closed:
            return None
        if (deadline := self.deadline) is not None:
            return deadline
        return min((seat.active_at for seat in self.people), default=self.active_at) + IDLE_SECONDS

    @property
    def due_at(self) -> float | None:
        """When the table next needs a `Tick`."""
        return earliest(self.nudge_at, self.due_at_without_nudges)

    @property
    def due_at_without_nudges(self) -> float | None:
        """When the table next needs a `Tick`, if nobody is to be reminded at half time."""
        if not self.waiting_list:
            return self.timeout_at
        seats_free_at = map(self.gives_way_at, self.seats)
        return earliest(self.timeout_at, self.waiting_list[0].until, *seats_free_at)


def earliest(*times: float | None) -> float | None:
    """Return the earliest of the times, where None means never."""
    return min((time for time in times if time is not None), default=None)
