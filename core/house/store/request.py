"""The request behind a commit, and the gate that stops a request that was shown as failed."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from core.house.model.place import Place, Server, TableRef
from core.house.model.refusals import TooLate


@dataclass
class CommitGate:
    """Refuses a request's first commit once the person has been shown that the request failed.

    A request that has made a commit may make the rest, since half of its work would be worse.
    """

    has_failed: Callable[[], bool] = lambda: False
    _state: Literal["waiting", "committed", "refused"] = "waiting"

    def check(self) -> None:
        """Raise `TooLate` if the request has failed. Call this right before each commit.

        No wait may come between the check and the commit.
        """
        if self._state == "waiting" and self.has_failed():
            self._state = "refused"
        if self._state == "refused":
            raise TooLate

    def note_commit(self) -> None:
        self._state = "committed"


class Request(NamedTuple):
    """Who asks, and where. The id makes a commit idempotent: no id is committed twice."""

    id: str
    place: Place
    person: str = ""
    names: Mapping[str, str] = {}
    """The display names that came with the request, by person."""
    slot: str = ""
    """Which of the place's tables the request is for."""
    asked_in: Place | None = None
    """Where the request came from, if not from its table's own place."""
    clicked_message: str | None = None
    """The id of the message whose button or form made the request."""
    language: str = ""
    """The language for a sitting or tournament that the request opens, if the server sets none."""
    shown_rules: str | None = None
    """For a bet's button, the `rules_stamp` of the rules that it showed."""
    gate: CommitGate = CommitGate()
    """The gate that all of a request's parts share. The default gate never refuses."""
    account_created_at: float | None = None
    """When the person's account was made, where the platform tells."""

    @classmethod
    def by_house(cls, place: Place, slot: str = "") -> "Request":
        """Return a new request for work that a timer or a job does."""
        return cls(secrets.token_hex(8), place, slot=slot)

    @property
    def server(self) -> Server:
        return self.place.server

    @property
    def ref(self) -> TableRef:
        return TableRef(self.place, self.slot)

    def at(self, ref: TableRef) -> "Request":
        """Return the same request, aimed at another table."""
        return self._replace(place=ref.place, slot=ref.slot, asked_in=self.asked_in or self.place)

    def part(self, name: str) -> "Request":
        """Return the request with a derived id, for one of several commits that serve it."""
        return self._replace(id=f"{self.id}/{name}")
