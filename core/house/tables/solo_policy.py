"""A person's private table: played from their wallet, with no clock and a new shoe every round."""

from functools import lru_cache

from core.game.actions import Action, Close, Join, Leave, PlaceBet, Tick
from core.game.events import RoundEnded
from core.game.rules import Rules
from core.game.state import TableState
from core.game.view import TableView, view_of
from core.house.people.news import StoodHand
from core.house.refusals import NoSolo
from core.house.servers.calendar import DAY_SECONDS
from core.house.store.changes import AddNews
from core.house.tables.channel_policy import ChannelPolicy
from core.house.tables.policy import Occasion, Sequel


class SoloPolicy(ChannelPolicy):
    is_watched = False  # There is no count to follow, and such bets would hide a counter's others.

    def rules(self, occasion: Occasion) -> Rules:
        return solo_rules(occasion.config.rules_at(occasion.asked_in))

    def in_effect(self, action: Action, state: TableState, occasion: Occasion) -> Action | None:
        if isinstance(action, Tick):
            due_at = self.due_at(state)
            return Close() if due_at is not None and due_at <= occasion.now else None
        return Close() if isinstance(action, Leave) else action

    def admit(self, action: Action, state: TableState, occasion: Occasion) -> None:
        """A hand that is dealt can be played out, whatever has been turned off since."""
        if isinstance(action, Join | PlaceBet) and not occasion.config.settings.solo:
            raise NoSolo
        super().admit(action, state, occasion)

    def due_at(self, state: TableState) -> float | None:
        """A hand's day runs from its deal, so that no click can keep a losing hand open."""
        return None if state.is_closed else (state.dealt_at or state.active_at) + DAY_SECONDS

    def view(self, state: TableState) -> TableView:
        return view_of(state)._replace(deadline=None)

    def after_round(self, ended: RoundEnded, state: TableState, occasion: Occasion) -> Sequel:
        """Nothing shows a hand that the table stood, so its result is news."""
        sequel = super().after_round(ended, state, occasion)
        if state.round and (spot := state.round.spots[0]).absence:
            net = sum(settled.net for settled in ended.record.settled(spot.seat))
            stood = StoodHand(
                ended.record.number,
                state.round.dealer,
                tuple(spot.hands),
                net,
                game=ended.record.rules.game,
            )
            sequel.changes.append(AddNews(spot.player, stood))
        return sequel


@lru_cache(maxsize=256)
def solo_rules(rules: Rules) -> Rules:
    """Those that concern only a shared table have their defaults, so no change is announced."""
    shared = {"seats", "bet_seconds", "turn_seconds", "pace"}
    return Rules.model_validate(rules.model_dump(exclude=shared) | {"penetration": 0})
