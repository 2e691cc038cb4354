"""What an import or an export of chips needs of a store, beyond the books."""

from collections.abc import Sequence
from typing import Protocol

from core.house.people.person import Person
from core.house.place import Server


class TransferStore(Protocol):
    async def people(self, server: Server, ids: Sequence[str]) -> list[Person]:
        """A few hundred at most, at one instant and in the order asked."""

    async def hold(self, server: Server, admin: str, token: str, rows: str, seconds: int) -> None:
        """Keep an import until the admin answers, in place of any other of that admin's."""

    async def held(self, server: Server, admin: str, token: str) -> str | None: ...

    async def drop(self, server: Server, admin: str, token: str) -> None: ...
