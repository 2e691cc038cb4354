"""Reads and writes a shoe's record as JSON, and describes the result of verifying it."""

from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from core.chat.message import Cards
from core.chat.text.catalogue import Phrase, Several, Term
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted, rounds
from core.chat.text.locale import Locale
from core.chat.text.round_words import entry_words
from core.chat.text.terms import NamesById
from core.game import replay
from core.game.games import GAMES
from core.game.log import Entry
from core.game.records import RetiredShoe, ShoeRecord
from core.game.shuffle import fingerprint

MAX_BYTES = 4 * 1024 * 1024
FORMAT = 2

_RECORD = TypeAdapter(ShoeRecord)
_COUNTS = NamesById(
    {
        "rounds": Term("count", "rounds"),
        "the round's number": Term("count", "the round's number"),
        "cards dealt": Term("count", "cards dealt"),
    }
)


def dump_record(record: ShoeRecord) -> bytes:
    return _RECORD.dump_json(record, indent=1)


def parse_record(content: bytes) -> ShoeRecord:
    if len(content) > MAX_BYTES:
        raise Declined(
            "It is over {size} MB, which is too large for a shoe's record.", size=MAX_BYTES >> 20
        )
    text = content.decode("utf-8-sig", errors="replace")
    try:
        found: Any = from_json(text)
    except ValueError as error:
        raise Declined("It is cut short, or is not JSON: {error}.", error=str(error)) from None
    version = found.get("format") if isinstance(found, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise Declined("It is in a newer format than this Upcard reads. Upgrade Upcard.")
    try:
        return _RECORD.validate_json(text, strict=True, extra="forbid")
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        where = ".".join(map(str, first["loc"])) or "the top"
        problem = quoted(f"{where}: {first['msg']}", letters=160)
        raise Declined("It is not a shoe's record: {problem}.", problem=problem) from None


def verdict(record: ShoeRecord, difference: replay.Difference | None, locale: Locale) -> str:
    match difference:
        case None:
            phrase: Phrase = Several(
                "Shoe {shoe} checks out. Its seed matches its fingerprint, and its "
                "{rounds} replayed to the same {n} cards and the same payouts.",
                record.shoe.cards_dealt,
                shoe=str(record.shoe.number),
                rounds=rounds(record.shoe.rounds),
            )
        case replay.WrongSeed(found):
            phrase = Phrase(
                "The seed does not match the fingerprint: it hashes to {hash}.", hash=found
            )
        case replay.WrongCount(what, recorded, replayed):
            phrase = Phrase("The record gives {what} as {theirs}, but the replay finds {ours}.")
            phrase = phrase.given(what=_COUNTS[what], theirs=str(recorded), ours=str(replayed))
        case replay.WrongShoe(number):
            phrase = Phrase(
                "Round {number} cannot have been dealt from this shoe.", number=str(number)
            )
        case replay.WrongEntry():
            phrase = _wrong_entry(difference, locale)
    return locale.text(phrase)


def limits_of_proof(shoe: RetiredShoe) -> Iterator[Phrase]:
    """Yield the caveats of a verified shoe: a record cannot show who saw its commitment in time."""
    yield Phrase(
        "That proves that the seed came before your bet only if you saw the fingerprint "
        "{fingerprint} before you bet.",
        fingerprint=fingerprint(shoe.commitment),
    )
    if shoe.number == 1:
        yield Phrase(
            "This was its table's first shoe. If a bet opened the table, nobody saw that "
            "fingerprint before it."
        )


def _wrong_entry(wrong: replay.WrongEntry, locale: Locale) -> Phrase:
    recorded, replayed = wrong.recorded, wrong.replayed
    theirs = _plain(recorded, locale) if recorded else locale.text("nothing")
    ours = _plain(replayed, locale) if replayed else locale.text("no such thing")
    if recorded is None and replayed is None:
        phrase = Phrase("The record of round {number} stops before the round is over.")
    elif theirs == ours:
        phrase = Phrase(
            "Round {number} differs at entry {entry}: "
            "the details of {theirs} are not those of the replay."
        )
    else:
        phrase = Phrase(
            "Round {number} differs at entry {entry}: "
            "the record has {theirs}, but the replay has {ours}."
        )
    return phrase.given(number=str(wrong.round), entry=wrong.position, theirs=theirs, ours=ours)


def _plain(entry: Entry, locale: Locale) -> str:
    hole_card = locale.text("the hole card")
    words = (
        str(span.cards[0] or hole_card) if isinstance(span, Cards) else str(span)
        for span in locale.line(entry_words(entry, GAMES["classic"]))  # As the record names moves.
    )
    return locale.text(quoted("".join(words), letters=100))
