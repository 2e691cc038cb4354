"""A heat: a contest over a fixed number of hands, among players who start with equal stacks."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Heat:
    """A heat's players, length and starting stack, and its progress so far."""

    name: str
    """The heat's identifier, chosen by the code that starts the heat."""
    players: list[str]
    hands: int
    stack: int
    lasted: dict[str, int] = field(default_factory=dict)
    """For each eliminated player, the number of hands that had ended when they went out."""
    played: list[str] = field(default_factory=list)
    """The players who have made at least one bet or move themselves."""
    first_nudged: dict[str, tuple[int, int]] = field(default_factory=dict)
    """For each player, the (round, step) of their first half-time ping. A heat sends no second."""
    is_decided: bool = False
    """True if the heat was played to its end, and False if it is running or was closed early."""
    awaited: list[str] = field(default_factory=list)
    """The players who must bet or check in before the first deal, or be removed as no-shows."""
    no_shows: int = 0
    """The number of players removed as no-shows. They are not in `players`."""

    @property
    def is_deserted(self) -> bool:
        """True if no-shows have left too few players for a contest."""
        return bool(self.no_shows) and len(self.players) < 2

    def check_in(self, player: str) -> None:
        self.awaited = [each for each in self.awaited if each != player]

    def forget(self, player: str) -> None:
        self.check_in(player)
        self.players = [each for each in self.players if each != player]
        self.played = [each for each in self.played if each != player]
        self.lasted.pop(player, None)
        self.first_nudged.pop(player, None)
