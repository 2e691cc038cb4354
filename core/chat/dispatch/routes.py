"""Ties commands and controls to the functions that serve them."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from core.chat.command import ADMINS, PLAYERS, Command, Option
from core.chat.dispatch.overload import Priority
from core.chat.text.catalogue import Phrase

Handler = Callable[..., Awaitable[None]]
"""A function that takes the `Call` and, for a control, each part of its id after the name."""
H = TypeVar("H", bound=Handler)


class Route(NamedTuple):
    handler: Handler
    is_admin: bool = False
    is_costly: bool = False
    id_parts: int = 0
    """For a control, how many parts its id has after the name."""
    locks_first: bool = False
    """True if the handler begins by locking a table, which reads the server's config too."""
    priority: Priority = Priority.OTHER
    for_members: Phrase | None = None
    """For an admins' command, advice for a member who probably meant another command."""


@dataclass
class Routes:
    """The commands and controls of one module. With `is_admin`, each needs an admin's rights."""

    is_admin: bool = False
    commands: dict[tuple[str, ...], tuple[Command, Route]] = field(default_factory=dict)
    controls: dict[str, Route] = field(default_factory=dict)

    def command(
        self,
        name: str,
        description: str,
        *options: Option,
        costly: bool = False,
        priority: Priority = Priority.OTHER,
        for_members: Phrase | None = None,
    ) -> Callable[[H], H]:
        path = (ADMINS if self.is_admin else PLAYERS, *name.split())

        def register(handler: H) -> H:
            route = Route(
                handler, self.is_admin, costly, priority=priority, for_members=for_members
            )
            self.commands[path] = Command(path, description, options), route
            return handler

        return register

    def control(
        self, name: str, *, costly: bool = False, priority: Priority = Priority.OTHER
    ) -> Callable[[H], H]:
        """Return a decorator that routes the buttons, menus and forms of that name to a handler.

        Such a control's id is `name`, or starts with `name` and a colon.
        """

        def register(handler: H) -> H:
            id_parts = len(inspect.signature(handler).parameters) - 1
            self.controls[name] = Route(handler, self.is_admin, costly, id_parts, priority=priority)
            return handler

        return register
