"""The daily puzzle: making it, and taking each person's answers."""

from dataclasses import dataclass

from core.game.shuffle import CardSource
from core.house.coaching.solutions import Solutions
from core.house.store.context import Context
from core.house.training.recaps import Recaps


@dataclass
class Puzzles:
    context: Context
    solutions: Solutions
    cards: CardSource
    recaps: Recaps
