"""A sitting: all that is played at a table from its opening to its closing."""

from dataclasses import dataclass, field

from core.game.heat import Heat
from core.game.records import RoundRecord
from core.game.seats import is_bot

MOST_PEOPLE = 40
"""The most people that a sitting tracks, so as to fit one message. The least recent is dropped."""


@dataclass(slots=True)
class Sitting:
    """The running totals of a table from its opening to its closing."""

    first_round: int = 0
    rounds: int = 0
    nets: dict[str, int] = field(default_factory=dict)
    """Each person's net chips won in this sitting, negative for a loss. Bots are left out."""
    had_others: bool = False
    """True if some people were dropped from `nets` to keep it within `MOST_PEOPLE`."""
    heat: Heat | None = None

    @property
    def stacks(self) -> dict[str, int]:
        """Each heat player's chips after the last finished round. Empty outside a heat."""
        heat = self.heat
        return {who: heat.stack + self.nets.get(who, 0) for who in heat.players} if heat else {}

    def names(self, player: str) -> bool:
        """True if the sitting holds the player's id."""
        return player in self.nets or player in self.stacks

    def forget(self, player: str) -> None:
        self.nets.pop(player, None)
        if self.heat:
            self.heat.forget(player)

    def count(self, record: RoundRecord, players: list[str]) -> None:
        """Add a finished round to the totals."""
        self.rounds += 1
        for seat, player in enumerate(players, start=1):
            if not is_bot(player):
                net = self.nets.pop(player, 0)
                for settled in record.settled(seat):
                    net += settled.net
                self.nets[player] = net
        while len(self.nets) > MOST_PEOPLE:
            del self.nets[next(iter(self.nets))]
            self.had_others = True
