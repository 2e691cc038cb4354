"""A shoe's record as a JSON file, and the verdict on it."""

from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from core.chat.message import Cards, Line
from core.chat.text.phrases import Declined, count, quoted
from core.chat.text.round_words import entry_line
from core.game import replay
from core.game.log import Entry
from core.game.records import ShoeRecord

MAX_BYTES = 4 * 1024 * 1024
FORMAT = 1

_RECORD = TypeAdapter(ShoeRecord)


def dump_record(record: ShoeRecord) -> bytes:
    return _RECORD.dump_json(record, indent=1)


def parse_record(content: bytes) -> ShoeRecord:
    if len(content) > MAX_BYTES:
        raise Declined(f"It is over {MAX_BYTES >> 20} MB, which is too large for a shoe's record.")
    text = content.decode("utf-8-sig", errors="replace")
    try:
        found: Any = from_json(text)
    except ValueError as error:
        raise Declined(f"It is cut short, or is not JSON: {error}.") from None
    version = found.get("format") if isinstance(found, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise Declined("It is in a newer format than this Upcard reads. Upgrade Upcard.")
    try:
        return _RECORD.validate_json(text, strict=True, extra="forbid")
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        where = ".".join(map(str, first["loc"])) or "the top"
        problem = quoted(f"{where}: {first['msg']}", letters=160)
        raise Declined(f"It is not a shoe's record: {problem}.") from None


def verdict(record: ShoeRecord, difference: replay.Difference | None) -> str:
    match difference:
        case None:
            shoe = record.shoe
            return (
                f"Shoe {shoe.number} checks out. Its seed matches its commitment, and its "
                f"{count(shoe.rounds, 'round')} replayed to the same {shoe.cards_dealt} cards "
                "and the same payouts."
            )
        case replay.WrongSeed(found):
            return f"The seed does not match the commitment: it hashes to {found}."
        case replay.WrongCount(what, recorded, replayed):
            return f"The record gives {what} as {recorded}, but the replay finds {replayed}."
        case replay.WrongShoe(number):
            return f"Round {number} cannot have been dealt from this shoe."
        case replay.WrongEntry(number, _, None, None):
            return f"The record of round {number} stops before the round is over."
        case replay.WrongEntry(number, position, recorded, replayed):
            where = f"Round {number} differs at entry {position}"
            theirs, ours = _plain(recorded, "nothing"), _plain(replayed, "no such thing")
            if theirs == ours:
                return f"{where}: the details of {theirs} are not those of the replay."
            return f"{where}: the record has {theirs}, but the replay has {ours}."


def _plain(entry: Entry | None, otherwise: str) -> str:
    if entry is None:
        return otherwise
    line: Line = entry_line(entry)
    words = (
        str(span.cards[0] or "the hole card") if isinstance(span, Cards) else span for span in line
    )
    return quoted("".join(map(str, words)), letters=100)
