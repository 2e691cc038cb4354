"""The house's refusals. Like the game's, a refusal changes nothing, and the chat words it."""

from dataclasses import dataclass

from core.game.refusals import Refusal, ShortOfChips
from core.game.rules import LimitsOutOfOrder, NotInGame
from core.house.model.roles import RoleProblem
from core.house.model.shop import Listing


class Busy(Refusal):
    """A queue is full, or a wait for a lock or a job has gone on too long."""


class TooLate(Refusal):
    """The request missed the platform's deadline, or was about to, so it is shown as failed."""


class WalletsBusy(Refusal):
    """A reset or an import is rewriting the server's wallets."""


class ImportGone(Refusal):
    """The import that was previewed is done, has expired or has been replaced by a newer one."""


class JobUnfinished(Refusal):
    """The work has begun and is stored, but this process cannot see it to its end.

    Unlike any other refusal, this one follows a commit. The scheduler finishes the work.
    """


class NoTable(Refusal): ...


class TableSetAside(Refusal):
    """The table was too damaged to close, so it was cleared and every stake was returned."""


class NoHints(Refusal): ...


class NoSolo(Refusal): ...


class RulesChanged(Refusal):
    """The rules have changed since the table was last shown to the bettor."""


class NoDaily(Refusal): ...


class NoGifts(Refusal): ...


class GiftToSelf(Refusal): ...


class StillPlaying(Refusal):
    """The person has chips on a dealt hand."""


@dataclass
class WrongChannel(Refusal):
    allowed: tuple[str, ...]


@dataclass
class OnBreak(Refusal):
    until: float


@dataclass
class RoundCapReached(Refusal):
    cap: int
    resets_at: float


@dataclass
class DailyTooSoon(Refusal):
    ready_at: float


@dataclass
class GiftTooLarge(Refusal):
    limit: int


@dataclass
class Forgotten(Refusal):
    """The person asked to be forgotten, which only their own play may undo."""

    person: str


@dataclass
class WalletFull(Refusal):
    cap: int


@dataclass
class NotThatMany(Refusal):
    person: str
    funds: int


@dataclass
class TooManyOverrides(Refusal):
    most: int


@dataclass
class Contradiction(Refusal):
    """A change of rules would leave rules that do not fit together."""

    problem: LimitsOutOfOrder | NotInGame
    channel: str | None
    """The channel whose override would no longer fit the server's rules, if that is the cause."""


@dataclass
class Banned(Refusal):
    until: float
    """When the ban ends, or infinity for a ban with no end."""


@dataclass
class AccountTooNew(Refusal):
    least_days: int
    old_enough_at: float


@dataclass
class CannotReceive(Refusal):
    """A gift's recipient is banned, forgotten or near the day's limit. The cause stays private."""

    person: str
    limit: int


class NoBailouts(Refusal): ...


class DailyComesFirst(Refusal): ...


@dataclass
class NotBroke(Refusal):
    worth: int
    least: int


@dataclass
class NothingToTopUp(Refusal):
    """The person cannot pay the minimum bet, but already has what a bailout tops up to."""

    chips: int


@dataclass
class BailoutTooSoon(Refusal):
    ready_at: float


@dataclass
class SharedTooSoon(Refusal):
    ready_at: float


@dataclass
class PuzzleTried(Refusal):
    """The person has had their try at today's puzzle, and their answers are no longer stored."""

    next_at: float


@dataclass
class RoleIsListed(Refusal):
    """A role that Upcard gives cannot be a managers' role too."""

    role: str


@dataclass
class RoleWasSold(Refusal):
    """A role that buyers may still have cannot be a managers' role."""

    role: str


@dataclass
class RoleUndeliverable(Refusal):
    """A title is not sold, since its role could not be given."""

    listing: Listing
    problem: RoleProblem


class RoleUnconfirmed(Refusal):
    """A rental is not extended, since the platform has not confirmed that its role is in place."""


class ShopDamaged(Refusal): ...


@dataclass
class ShopFull(Refusal):
    most: int


@dataclass
class AlreadyListed(Refusal):
    listing: Listing


class NotForSale(Refusal): ...


@dataclass
class AlreadyHeld(Refusal):
    """The person holds the title for good."""

    listing: Listing


class NotHeld(Refusal): ...


@dataclass
class RentalEnded(Refusal):
    listing: Listing
    ended_at: float


class OfferGone(Refusal):
    """Since a purchase was offered, its terms have changed or the person has made it."""


class SeasonOver(Refusal):
    """Another request has ended the season."""


class ShortStack(ShortOfChips):
    """The player's tournament stack is too small. Chips from a wallet would not help."""


class NoTournament(Refusal): ...


@dataclass
class TournamentOn(Refusal):
    channel: str
    is_series: bool = False


class ResultPending(Refusal):
    """The last tournament is over, but the channel has not been told yet."""


class OutlastsRepeat(Refusal):
    """A tournament on these terms could still be on when its series' next one is to start."""


class NoPausedSeries(Refusal): ...


@dataclass
class TournamentBegun(Refusal):
    is_series: bool = False


@dataclass
class TournamentFull(Refusal):
    most: int


class AlreadyEntered(Refusal): ...


class NotEntered(Refusal):
    """The person never entered the tournament, or has withdrawn."""


class OutOfFinal(Refusal): ...


class QualifierOver(Refusal): ...


class RunOver(Refusal):
    """The person has finished their hands in the qualifier."""


class StillEntered(Refusal):
    """The person is in a tournament that has begun."""


@dataclass
class StillQualifying(Refusal):
    """The person is in a tournament whose qualifier is on, which may last a day."""

    closes_at: float
