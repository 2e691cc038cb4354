"""A channel's own table: open to all, played from wallets and against the clock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from core.game.actions import Action
from core.game.events import Event, RoundEnded
from core.game.hand import Hand
from core.game.refusals import ShortOfChips
from core.game.rules import Rules
from core.game.seats import is_bot
from core.game.state import TableState
from core.game.view import TableView, view_of
from core.house.chips.ledger import movements_for
from core.house.coaching.grading import Coach, Finished
from core.house.people.boards import rank_round
from core.house.people.tallies import count_round
from core.house.store.changes import Change, SaveRound
from core.house.tables.admission import admit, count_towards_cap
from core.house.tables.policy import Occasion, Sequel
from core.house.tables.results import past_round


@dataclass
class ChannelPolicy:
    coach: Coach
    is_watched: ClassVar[bool] = True
    shortage: ClassVar[type[ShortOfChips]] = ShortOfChips

    def rules(self, occasion: Occasion) -> Rules:
        return occasion.config.rules_at(occasion.ref.place)

    def in_effect(self, action: Action, state: TableState, occasion: Occasion) -> Action | None:
        return action

    def admit(self, action: Action, state: TableState, occasion: Occasion) -> None:
        admit(action, state, occasion)

    def funds(self, events: Sequence[Event], state: TableState, occasion: Occasion) -> int:
        """The wallet, with any bet that a change of rules has just sent back."""
        ref, _, config, person, _ = occasion
        movements = (movement for event in events for movement in movements_for(event, ref, 0))
        returned = sum(m.change_in("wallet") for m in movements if m.person == person.id)
        return person.funds(config.settings) + returned

    def payments(
        self, events: Sequence[Event], round_number: int, occasion: Occasion
    ) -> list[Change]:
        ref = occasion.ref
        movements = (each for event in events for each in movements_for(event, ref, round_number))
        return [*count_towards_cap(events, occasion), *movements]

    def booked_stakes(self, state: TableState) -> dict[str, int]:
        """Bots play with the house's chips."""
        return {player: chips for player, chips in state.stakes().items() if not is_bot(player)}

    def due_at(self, state: TableState) -> float | None:
        return state.due_at

    def view(self, state: TableState) -> TableView:
        return view_of(state)

    def after_round(self, ended: RoundEnded, state: TableState, occasion: Occasion) -> Sequel:
        """It goes into everyone's history, tallies and ranks, and is graded."""
        results = list(_results(ended, occasion))
        finished = Finished(ended, self.is_watched, occasion.config.season)
        if (grades := self.coach.grades_at_hand(finished)) is None:
            return Sequel(results, [partial(self.coach.grade_later, occasion.ref.server, finished)])
        return Sequel([*results, *grades])


def _results(ended: RoundEnded, occasion: Occasion) -> Iterator[Change]:
    record, ref, now, players = ended.record, occasion.ref, occasion.now, {}
    for seat, player in enumerate(ended.players, start=1):
        if not is_bot(player):
            past = players[player] = past_round(record, seat, ref.place.channel, now)
            is_dealt_21 = Hand(record.first_cards(seat)).is_blackjack
            yield count_round(player, record.settled(seat), is_dealt_21=is_dealt_21)
            yield from rank_round(player, past.net, occasion.config, now)
    yield SaveRound(ref, record, players)
