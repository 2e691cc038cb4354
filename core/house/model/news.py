"""News: what happened to a person while they were away, told at their next command or click."""

from dataclasses import dataclass, replace
from typing import Literal

from core.game.events import Dismissal
from core.game.games import GameName
from core.game.hand import Hand
from core.house.model.calendar import DAY_SECONDS
from core.house.model.earned import EarnedTitle
from core.house.model.person import Erased
from core.house.model.roles import RoleProblem
from core.house.model.shop import Listing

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


@dataclass(frozen=True, slots=True)
class Correction:
    """News that an admin has changed the person's chips. This is a stored format.

    The admin is not named, so erasing an admin need not search everyone's news.
    """

    chips: int
    """The chips that were added or, if negative, taken."""
    kind: Literal["correction"] = "correction"


@dataclass(frozen=True, slots=True)
class WalletReset:
    """News that an admin has reset everyone's chips and stats. This is a stored format."""

    kind: Literal["reset"] = "reset"


@dataclass(frozen=True, slots=True)
class LostPlace:
    """News of a lost seat, or a lost place on a waiting list. This is a stored format."""

    channel: str
    why: Dismissal
    at: float
    kind: Literal["lost place"] = "lost place"

    def is_recent_at(self, now: float) -> bool:
        """True for a week, after which nobody remembers having had the place."""
        return now < self.at + 7 * DAY_SECONDS


@dataclass(frozen=True, slots=True)
class SeasonPrize:
    """News of chips that the person has won on a season's boards. This is a stored format."""

    season: int
    chips: int
    kind: Literal["season prize"] = "season prize"


@dataclass(frozen=True, slots=True)
class PurchaseUndone:
    """News that a title's role was refused, so that its price is back. This is a stored format."""

    listing: Listing
    chips: int
    problem: RoleProblem
    kind: Literal["purchase undone"] = "purchase undone"


@dataclass(frozen=True, slots=True)
class CalledOffBet:
    """News that a restore or a salvage has returned the person's stake. This is a stored format."""

    chips: int
    kind: Literal["called-off bet"] = "called-off bet"


@dataclass(frozen=True, slots=True)
class Placing:
    """News of how the person did in a tournament. This is a stored format."""

    channel: str
    place: int | None
    """None for someone who played no hand, withdrew before the final, or was banned."""
    players: int
    chips: int
    """The prize, if any."""
    kind: Literal["placing"] = "placing"


@dataclass(frozen=True, slots=True)
class MissedEntry:
    """News that the person never came to play in a tournament. This is a stored format."""

    channel: str
    chips: int
    """The buy-in that has come back, if any."""
    kind: Literal["missed entry"] = "missed entry"


@dataclass(frozen=True, slots=True)
class CancelledEntry:
    """News that the person's tournament was cancelled. This is a stored format."""

    channel: str
    chips: int
    """The buy-in that has come back, if any."""
    kind: Literal["cancelled entry"] = "cancelled entry"


@dataclass(frozen=True, slots=True)
class NewTitle:
    """News of a title that the person has earned. This is a stored format."""

    title: EarnedTitle
    kind: Literal["new title"] = "new title"


TournamentNews = Placing | MissedEntry | CancelledEntry
Payment = SeasonPrize | PurchaseUndone | CalledOffBet
News = StoodHand | Gift | Correction | WalletReset | LostPlace | Payment | TournamentNews | NewTitle


def news_without(news: News, erased: Erased) -> News:
    """Return the news with an erased giver's id taken out."""
    return replace(news, about=None) if isinstance(news, Gift) and news.about == erased.id else news
