"""A sitting: all that is played at a table from its opening to its closing."""

from dataclasses import dataclass, field

from core.game.heat import Heat
from core.game.records import RoundRecord
from core.game.seats import is_bot

MOST_PEOPLE = 40
"""As many as one message can name. Whoever played longest ago makes room."""


@dataclass(slots=True)
class Sitting:
    first_round: int = 0
    rounds: int = 0
    nets: dict[str, int] = field(default_factory=dict)
    """What each person has won or lost."""
    had_others: bool = False
    """More played than `nets` holds."""
    heat: Heat | None = None

    @property
    def stacks(self) -> dict[str, int]:
        """In a heat, as the last round left them."""
        heat = self.heat
        return {who: heat.stack + self.nets.get(who, 0) for who in heat.players} if heat else {}

    def names(self, player: str) -> bool:
        return player in self.nets or player in self.stacks

    def forget(self, player: str) -> None:
        self.nets.pop(player, None)
        if self.heat:
            self.heat.forget(player)

    def count(self, record: RoundRecord, players: list[str]) -> None:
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
