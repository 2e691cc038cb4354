"""Ties commands and controls to the functions that serve them."""

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from core.chat.command import ADMINS, PLAYERS, Command, Option

Handler = Callable[..., Awaitable[None]]
"""Takes the `Call`. A control's also takes each part of its id after the name, as a string."""
H = TypeVar("H", bound=Handler)


class Route(NamedTuple):
    handler: Handler
    is_admin: bool
    is_costly: bool
    id_parts: int = 0
    """For a control, how many parts its id has after the name."""
    locks_first: bool = False
    """True if the handler begins by locking a table, which reads the server's config too."""


@dataclass
class Routes:
    """One module's worth. In an admins' module, every entry checks the person's rights."""

    is_admin: bool = False
    commands: dict[tuple[str, ...], tuple[Command, Route]] = field(default_factory=dict)
    controls: dict[str, Route] = field(default_factory=dict)

    def command(
        self, name: str, description: str, *options: Option, costly: bool = False
    ) -> Callable[[H], H]:
        path = (ADMINS if self.is_admin else PLAYERS, *name.split())

        def register(handler: H) -> H:
            route = Route(handler, self.is_admin, costly)
            self.commands[path] = Command(path, description, options), route
            return handler

        return register

    def control(self, name: str, *, costly: bool = False) -> Callable[[H], H]:
        """Serves the buttons, menus and forms whose id is `name`, or starts with it and a colon."""

        def register(handler: H) -> H:
            id_parts = len(inspect.signature(handler).parameters) - 1
            self.controls[name] = Route(handler, self.is_admin, costly, id_parts)
            return handler

        return register
