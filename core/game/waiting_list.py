"""The waiting list of a full table. People on it stake nothing, and are seated in order."""

from contextlib import suppress

from core.game import refusals
from core.game.events import Dismissed
from core.game.seating import Seating
from core.game.seats import Waiter, is_bot
from core.game.state import TableState

MOST_WAITING = 20


def join_or_wait(seating: Seating, player: str) -> None:
    """Seat the player or, at a full table, add them to the waiting list unless they are on it."""
    _drop_overdue(seating)
    waiting = seating.state.waiting_list
    try:
        seating.join(player)
    except refusals.TableFull:
        if is_bot(player):
            raise
        if all(waiter.player != player for waiter in waiting):
            if len(waiting) >= MOST_WAITING:
                raise refusals.WaitingListFull from None
            waiting.append(Waiter(player, seating.now))


def stop_waiting(state: TableState, player: str) -> bool:
    """Remove the player from the waiting list. Return True if they were on it."""
    before = state.waiting_list
    state.waiting_list = [waiter for waiter in before if waiter.player != player]
    return state.waiting_list != before


def call_waiters(seating: Seating) -> None:
    """Seat people from the front of the waiting list for as long as there is room."""
    _drop_overdue(seating)
    with suppress(refusals.TableFull):
        while waiting := seating.state.waiting_list:
            seating.seat(waiting[0].player).is_called = True


def dismiss_all(seating: Seating) -> None:
    """Empty the waiting list of a table that closes, or is reserved."""
    waiting = seating.state.waiting_list
    seating.events += [Dismissed(waiter.player, "list closed") for waiter in waiting]
    waiting.clear()


def _drop_overdue(seating: Seating) -> None:
    waiting = seating.state.waiting_list
    for waiter in [each for each in waiting if each.until <= seating.now]:
        waiting.remove(waiter)
        seating.events.append(Dismissed(waiter.player, "wait ran out"))
