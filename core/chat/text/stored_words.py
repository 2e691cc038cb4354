"""Translatable phrases for the ids stored in the ledger, the admin log and players' habits.

The ids look like English, but they are a stored format: change the phrases, never an id.
"""

from typing import Literal

from core.chat.message import Mention
from core.chat.text.catalogue import Fact, Phrase, Several, Term
from core.chat.text.facts import labelled
from core.chat.text.terms import OUTCOMES, WAGERS, NamesById
from core.house.model.ledger import Movement
from core.house.model.series import CANCELLED_BEFORE_PAUSE, PauseReason

IdKind = Literal["person", "role", "channel"]

LOGGED_FIGURES = NamesById(
    {
        "wallet": Term("admin log", "wallet"),
        "wallets": Term("admin log", "wallets"),
        "season": Term("admin log", "season"),
        "buy-in": Term("admin log", "buy-in"),
        "prize": Term("admin log", "prize"),
        "repeat": Term("admin log", "repeat"),
        "price": Term("admin log", "price"),
        "days": Term("admin log", "days"),
        "role": Term("admin log", "role"),
    }
)
"""The labels of the values in the admin log that are not rules or settings, which go by name."""
ADMIN_ACTS = NamesById(
    {
        "rules": Term("admin log", "rules"),
        "import": Term("admin log", "import"),
        "remove override": Term("admin log", "remove override"),
        "remove overrides": Term("admin log", "remove overrides"),
        "settings": Term("admin log", "settings"),
        "chips grant": Term("admin log", "chips grant"),
        "chips take": Term("admin log", "chips take"),
        "chips set": Term("admin log", "chips set"),
        "chips reset": Term("admin log", "chips reset"),
        "chips import": Term("admin log", "chips import"),
        "kick": Term("admin log", "kick"),
        "close": Term("admin log", "close"),
        "ban": Term("admin log", "ban"),
        "unban": Term("admin log", "unban"),
        "season end": Term("admin log", "season end"),
        "announcement failed": Term("admin log", "season's end could not be posted"),
        "recap failed": Term("admin log", "puzzle's recap could not be posted"),
        "tournament open": Term("admin log", "tournament open"),
        "tournament start": Term("admin log", "tournament start"),
        "tournament cancel": Term("admin log", "tournament cancel"),
        "tournament missed": Term("admin log", "tournament cancelled after an outage"),
        "tournament damaged": Term("admin log", "damaged tournament cancelled, with any series"),
        "ending unposted": Term("admin log", "tournament's end could not be posted"),
        "series damaged": Term("admin log", "damaged series removed"),
        "series cancel": Term("admin log", "series cancel"),
        "series resume": Term("admin log", "series resume"),
        "series paused": Term("admin log", "series paused"),
        "shop add": Term("admin log", "shop add"),
        "shop remove": Term("admin log", "shop remove"),
        "purchase undone": Term("admin log", "purchase undone"),
        "role refused": Term("admin log", "role refused"),
        "job dropped": Term("admin log", "unfinished work given up"),
    }
)
PAUSE_REASONS: dict[PauseReason, Phrase] = {
    "cancellations": Several("{n} tournaments in a row were cancelled.", CANCELLED_BEFORE_PAUSE),
    "play not allowed": Phrase("Play was no longer allowed in that channel."),
}
_REASONS = NamesById(
    {
        "bet": Term("ledger", "bet"),
        "bet returned": Term("ledger", "bet returned"),
        "double": Term("ledger", "double"),
        "split": Term("ledger", "split"),
        "insure": Term("ledger", "insure"),
        "starting chips": Term("ledger", "starting chips"),
        "daily": Term("ledger", "daily"),
        "bailout": Term("ledger", "bailout"),
        "buy-in": Term("ledger", "buy-in"),
        "buy-in returned": Term("ledger", "buy-in returned"),
        "buy-in pooled": Term("ledger", "buy-in pooled"),
        "tournament prize": Term("ledger", "tournament prize"),
        "season prize": Term("ledger", "season prize"),
        "purchase": Term("ledger", "purchase"),
        "purchase undone": Term("ledger", "purchase undone"),
        "admin grant": Term("ledger", "admin grant"),
        "admin take": Term("ledger", "admin take"),
        "admin set": Term("ledger", "admin set"),
        "admin import": Term("ledger", "admin import"),
        "reset": Term("ledger", "reset"),
        "table set aside": Term("ledger", "table set aside"),
    }
)


def named(stored: str | None, kind: IdKind = "person") -> Fact:
    """Return a mention of a stored id, or "(forgotten)" if its owner had the id erased."""
    return Mention(stored, kind) if stored else Phrase("(forgotten)")


def reason_words(moved: Movement) -> Fact:
    other = named(moved.about)
    match moved.reason.split(": "), moved.reason.split():
        case [wager, outcome], _:
            return labelled(WAGERS[wager], OUTCOMES[outcome])
        case _, ["gift", "to"]:
            return Term("ledger", "gift to {person}", person=other)
        case _, ["gift", "from"]:
            return Term("ledger", "gift from {person}", person=other)
        case _, [wager, "bet"]:
            return Term("ledger", "{wager} bet", wager=WAGERS[wager])
        case _, [wager, "bet", "returned"]:
            return Term("ledger", "{wager} bet returned", wager=WAGERS[wager])
    return _REASONS[moved.reason]


def hand_words(stored: str) -> Fact:
    """Return the phrase for a `Habit`'s stored hand or dealer's cards, such as "hard 16"."""
    match stored.split():
        case ["doubled", *rest]:
            return Phrase("{hand} after doubling", hand=hand_words(" ".join(rest)))
        case [kind, total, "in", cards]:
            return Several("{hand} in {n} cards", int(cards), hand=hand_words(f"{kind} {total}"))
        case ["hard", total]:
            return Phrase("hard {total}", total=total)
        case ["soft", total]:
            return Phrase("soft {total}", total=total)
        case ["any", "hand"]:
            return Phrase("any hand")
        case [*_, "aces"]:
            return Phrase("a pair of aces")
        case ["a", "pair", "of", values]:
            return Phrase("a pair of {value}s", value=values.removesuffix("s"))
    return [stored]
