"""Whose chips a table plays with: people's wallets, or the stacks of a tournament."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar, Protocol

from core.game.actions import Action, Join, PlaceBet, TakeHint
from core.game.bets import Bet
from core.game.events import BetPlaced, BetReturned, Dismissed, Event, RoundEnded
from core.game.log import Settled
from core.game.refusals import ShortOfChips
from core.game.seats import is_bot
from core.game.state import TableState
from core.game.view import TableView
from core.house.model import refusals
from core.house.model.history import past_round
from core.house.model.ledger import movements_for, wallet_change
from core.house.model.news import LostPlace, StoodHand
from core.house.model.place import Timer
from core.house.model.timers import TOURNAMENT_KIND
from core.house.store import stored
from core.house.store.changes import Append, Change, SetTimer, open_wallet, save_profile
from core.house.store.protocol import LockedTable
from core.house.tables.admission import check_may_bet, unless_resetting
from core.house.tables.results import award_company, results_of

SEALED = Bet(0)
"""The placeholder that a view shows for a bet whose amount is hidden until the deal."""


class Purse(Protocol):
    """Where a table's chips come from. No method does I/O, as the table is locked meanwhile."""

    shortage: ClassVar[type[ShortOfChips]]
    """The refusal for someone whose `funds` do not suffice."""
    is_personal_money: ClassVar[bool]
    """True if the chips are the players' own, so that their rounds are graded and paid out."""

    def admit(self, action: Action, state: TableState, locked: LockedTable, now: float) -> None:
        """Raise a `Refusal` if the house does not let this person take this action."""

    def funds(self, events: Sequence[Event], state: TableState, locked: LockedTable) -> int:
        """Return the chips that the acting person may still stake, after these events."""

    def changes(
        self, events: Sequence[Event], state: TableState, locked: LockedTable, now: float
    ) -> list[Change]:
        """Return what the events change in the store, beyond the table, its round and its shoe."""

    def booked_stakes(self, state: TableState) -> dict[str, int]:
        """Return the stakes that the books should have at the table, by person."""

    def seal(self, view: TableView) -> TableView:
        """Return the view without whatever players must not know of each other's bets."""


class Wallet:
    """The purse for bets from wallets. Its rounds count in history, tallies and boards."""

    shortage: ClassVar[type[ShortOfChips]] = ShortOfChips
    is_personal_money: ClassVar[bool] = True

    def admit(self, action: Action, state: TableState, locked: LockedTable, now: float) -> None:
        request, access, profile = locked.request, locked.config.access, locked.person.profile
        if isinstance(action, Join | PlaceBet):
            if not access.allows(request.asked_in or request.place):
                raise refusals.WrongChannel(access.channels)
            if profile.is_banned_at(now) or not is_bot(action.player):
                check_may_bet(profile, now)
        elif isinstance(action, TakeHint) and not (state.live_round or state).rules.hints:
            raise refusals.NoHints

    def funds(self, events: Sequence[Event], state: TableState, locked: LockedTable) -> int:
        """Return the person's wallet, plus any bet that a change of rules has just returned."""
        person = locked.person
        returned = wallet_change(events, locked.request.ref, person.id)
        return person.funds(locked.config.settings) + returned

    def changes(
        self, events: Sequence[Event], state: TableState, locked: LockedTable, now: float
    ) -> list[Change]:
        ref, changes = locked.request.ref, _count_towards_cap(events, locked, now)
        for event in events:
            changes += movements_for(event, ref, state.round_number)
            if isinstance(event, BetPlaced) and not is_bot(event.player):
                changes.append(unless_resetting())
            elif isinstance(event, RoundEnded):
                changes += results_of(event, ref, locked.config, now)
                changes += _news_of_stood_hand(event, state) if ref.is_private else ()
            elif isinstance(event, Dismissed) and not ref.is_private:
                changes += _news_of_lost_place(event, state, ref.place.channel, now)
        return changes

    def booked_stakes(self, state: TableState) -> dict[str, int]:
        """Return the people's stakes. Bots play with the house's chips, which never move."""
        return {player: chips for player, chips in state.stakes().items() if not is_bot(player)}

    def seal(self, view: TableView) -> TableView:
        return view


class Stack:
    """The purse for bets from a heat's stacks. It touches no wallet, tally or board."""

    shortage: ClassVar[type[ShortOfChips]] = refusals.ShortStack
    is_personal_money: ClassVar[bool] = False

    def admit(self, action: Action, state: TableState, locked: LockedTable, now: float) -> None:
        if isinstance(action, PlaceBet):
            if state.is_closed:
                raise refusals.RunOver
            check_may_bet(locked.person.profile, now)
            if state.live_heat and action.player in state.live_heat.lasted:
                raise refusals.OutOfFinal
        elif isinstance(action, TakeHint):
            raise refusals.NoHints

    def funds(self, events: Sequence[Event], state: TableState, locked: LockedTable) -> int:
        """Return the unstaked part of the person's stack, after any insurance just settled."""
        player, round_ = locked.person.id, state.live_round
        free = state.sitting.stacks.get(player, 0) - state.stakes()[player]
        if round_ and (spot := round_.spot_of(player)):
            free += sum(e.net for e in round_.log if type(e) is Settled and e.seat == spot.seat)
        return free

    def changes(
        self, events: Sequence[Event], state: TableState, locked: LockedTable, now: float
    ) -> list[Change]:
        """Add finished hands to their players' history and, at a final, wake the tournament."""
        ref, changes = locked.request.ref, list[Change]()
        for event in events:
            if isinstance(event, RoundEnded) and (heat := state.sitting.heat):
                for seat, player in enumerate(event.players, start=1):
                    past = past_round(event.record, seat, ref.place.channel, now, heat.name)
                    changes.append(Append(stored.HISTORY.of(player), past))
                changes += award_company([each for each in event.players if each in heat.played])
        if not ref.is_private:
            changes.append(SetTimer(Timer(ref.place, TOURNAMENT_KIND), now, "sooner if set"))
        return changes

    def booked_stakes(self, state: TableState) -> dict[str, int]:
        return {}

    def seal(self, view: TableView) -> TableView:
        seats = tuple(replace(seat, bet=seat.bet and SEALED) for seat in view.seats)
        return replace(view, seats=seats)


def _count_towards_cap(events: Sequence[Event], locked: LockedTable, now: float) -> list[Change]:
    """Return the changes that count a bet towards the day's cap on rounds, or refuse the bet.

    A round counts at its bet, so that playing at many tables cannot beat the cap. A returned bet is
    taken off the count.
    """
    config, person = locked.config, locked.person
    change = sum(
        1 if isinstance(event, BetPlaced) else -1
        for event in events
        if isinstance(event, BetPlaced | BetReturned) and event.player == person.id
    )
    if not change:
        return []
    profile, cap = person.profile.on(config.calendar.day(now)), config.settings.rounds_per_day
    if change > 0 and 0 < cap <= profile.rounds:
        raise refusals.RoundCapReached(cap, config.calendar.end_of_day(now))
    counted = replace(profile, rounds=max(0, profile.rounds + change))
    return [*open_wallet(person, config.settings), save_profile(person.id, counted)]


def _news_of_stood_hand(ended: RoundEnded, state: TableState) -> Iterator[Change]:
    """Yield news of a private hand that stood without its player, as no message shows it."""
    if state.round and (spot := state.round.spots[0]).absence:
        record = ended.record
        net = sum(settled.net for settled in record.settled(spot.seat))
        hands, game = tuple(spot.hands), record.rules.game
        stood = StoodHand(record.number, state.round.dealer, hands, net, game)
        yield Append(stored.NEWS.of(spot.player), stood)


def _news_of_lost_place(
    dismissed: Dismissed, state: TableState, channel: str, now: float
) -> Iterator[Change]:
    """Yield news of a lost seat or place in line, unless the same action has given a new one."""
    if not (is_bot(player := dismissed.player) or state.has_place_for(player)):
        yield Append(stored.NEWS.of(player), LostPlace(channel, dismissed.why, now))
