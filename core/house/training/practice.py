"""Practice: decisions without end, which grow harder with the run."""

from dataclasses import dataclass

from core.game.shuffle import CardSource
from core.house.coaching.coach import Coach
from core.house.coaching.solutions import Solutions
from core.house.store.context import Context


@dataclass
class Practices:
    context: Context
    solutions: Solutions
    cards: CardSource
    coach: Coach
