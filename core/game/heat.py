"""A heat: a sitting of so many hands, among players who all start with the same stack."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Heat:
    name: str
    """Whatever its organiser knows it by."""
    players: list[str]
    hands: int
    stack: int
    lasted: dict[str, int] = field(default_factory=dict)
    """For those who are out, how many hands had ended by then."""
    played: list[str] = field(default_factory=list)
    """Those who have made a bet or a move of their own."""
    first_nudged: dict[str, tuple[int, int]] = field(default_factory=dict)
    """The round and step at which each player first used half their time. Only that is told."""
    is_decided: bool = False
    """It ran its course. One that was closed before then is not."""
    awaited: list[str] = field(default_factory=list)
    """The players who must bet or check in before the first deal, or else are struck off."""
    no_shows: int = 0
    """How many were struck off. They are no longer among the `players`."""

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
