"""Practice of the Hi-Lo count, on a shoe of the person's own."""

from dataclasses import dataclass

from core.game.shuffle import CardSource
from core.house.store.context import Context


@dataclass
class CountDrills:
    context: Context
    cards: CardSource
