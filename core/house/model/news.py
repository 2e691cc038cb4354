"""News: what happened to a person while they were away, told at their next command or click."""

from dataclasses import dataclass, replace
from typing import Literal

from core.game.games import GameName
from core.game.hand import Hand
from core.house.model.person import Erased

NEWS_DAYS = 90
MOST_NEWS = 100


@dataclass(frozen=True, slots=True)
class StoodHand:
    """A solo round that ended without its player. This is a stored format."""

    round: int
    dealer: Hand
    hands: tuple[Hand, ...]
    net: int
    game: GameName = "classic"
    kind: Literal["stood hand"] = "stood hand"


@dataclass(frozen=True, slots=True)
class Gift:
    """News of chips that someone has given to the person. This is a stored format."""

    about: str | None
    """The giver's id, or None if the giver has been erased."""
    chips: int
    kind: Literal["gift"] = "gift"


News = StoodHand | Gift


def news_without(news: News, erased: Erased) -> News:
    """Return the news with an erased giver's id taken out."""
    return replace(news, about=None) if isinstance(news, Gift) and news.about == erased.id else news
