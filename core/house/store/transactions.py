"""Changes to a server that need no table: read, decide, commit, and try again on a conflict."""

import secrets
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from core.game.state import TableState
from core.game.view import TableView
from core.house.place import Place, TableRef
from core.house.refusals import TooLate
from core.house.store.changes import Change, KeepServer, SaveNames
from core.house.store.protocol import Conflict, ServerPaused, Store
from core.house.store.queues import Queues

T = TypeVar("T")
Clock = Callable[[], float]

NO_ROUND = 0


@dataclass
class CommitGate:
    """Refuses a request's first commit once the person has been shown that the request failed.

    A request that has made a commit may make the rest, since half of its work would be worse.
    """

    has_failed: Callable[[], bool]
    _state: Literal["waiting", "committed", "refused"] = "waiting"

    def check(self) -> None:
        """Call it just before each commit, with no wait in between."""
        if self._state == "waiting" and self.has_failed():
            self._state = "refused"
        if self._state == "refused":
            raise TooLate

    def note_commit(self) -> None:
        self._state = "committed"


class Request(NamedTuple):
    """Who asks, and where. The same id is never committed twice."""

    id: str
    place: Place
    person: str = ""
    names: Mapping[str, str] = {}
    """The display names that came with it."""
    shown_round: int | None = None
    """The only round that it may deal, which people have just been shown. With None, any."""
    slot: str = ""
    """Which of the place's tables it is for."""
    asked_in: Place | None = None
    """Where it came from, if not from the table's own place."""
    shown_table: str = ""
    """Whose round that is. A table that replaces a damaged one counts its own from 1 again."""
    language: str = ""
    """For a sitting or a tournament that it opens, unless the server sets one."""
    shown_rules: str | None = None
    """For a bet's button that nothing redraws, the `rules_stamp` of the message that it is on."""
    gate: CommitGate | None = None
    """Shared by all of a request's parts. None for work that nobody is waiting for."""
    account_created_at: float | None = None
    """Of the person's account, where the platform tells."""

    @classmethod
    def by_house(cls, ref: TableRef) -> "Request":
        """It deals no round in a channel, where a round must be shown first."""
        shown_round = None if ref.is_private else NO_ROUND
        return cls(secrets.token_hex(8), ref.place, shown_round=shown_round, slot=ref.slot)

    def after_showing(self, view: TableView) -> "Request":
        return self._replace(shown_round=view.round_number, shown_table=view.decision.table)

    def round_to_deal(self, state: TableState) -> int | None:
        is_replaced = self.shown_table and self.shown_table != state.decision.table
        return NO_ROUND if is_replaced else self.shown_round

    @property
    def ref(self) -> TableRef:
        return TableRef(self.place, self.slot)

    def at(self, ref: TableRef) -> "Request":
        return self._replace(place=ref.place, slot=ref.slot, asked_in=self.asked_in or self.place)

    def part(self, name: str) -> "Request":
        """For one of several commits that serve the same request."""
        return self._replace(id=f"{self.id}/{name}")

    def traces(self, *, takes_seat: bool = False) -> list[Change]:
        """What a person leaves by changing anything."""
        names = SaveNames(self.names, seated=self.person if takes_seat else "")
        return [KeepServer(), names] if self.person else []


@dataclass
class Transactions:
    store: Store
    clock: Clock
    _queues: Queues = field(default_factory=Queues)

    async def run(
        self, request: Request, decide: Callable[[float], Awaitable[tuple[T, list[Change]]]]
    ) -> T:
        """`decide` is given the time. It reads what it needs, and gives an answer and changes."""
        server = request.place.server
        async with self._queues.turn(server) as patience:
            while True:
                now = self.clock()
                answer, changes = await decide(now)
                try:
                    if changes:
                        if request.gate:
                            request.gate.check()
                        changes = [*request.traces(), *changes]
                        await self.store.commit(server, request.id, now, changes)
                        if request.gate:
                            request.gate.note_commit()
                    return answer
                except Conflict:
                    await patience.pause()
                except ServerPaused as paused:
                    await patience.wait_out(paused)
