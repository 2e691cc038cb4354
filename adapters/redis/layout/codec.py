"""Stored values, to and from JSON."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter, ValidationError

from adapters.redis.layout.compression import compress, decompress
from core.game.state import TableState
from core.house.model.config import DEFAULT_CONFIG, Config
from core.house.model.person import Person, Profile
from core.house.model.posted import Posted
from core.house.model.shop import WornTitle
from core.house.model.stored_table import StoredTable
from core.house.store import stored
from core.house.store.declarations import Document, Log, Record
from core.house.store.errors import StoreUnavailable, Unreadable, UnreadableTable

T = TypeVar("T")

STATE = TypeAdapter(TableState)
_LISTED = TypeAdapter(frozenset[str])
_TITLES: TypeAdapter[Mapping[str, WornTitle]] = TypeAdapter(dict[str, WornTitle])

TABLE_FIELDS = ("state", "version", "posted", "balances", "language", "listed", "titles")


def encode(declaration: Document[T] | Record[T] | Log[T], value: T) -> str:
    if isinstance(declaration, Record):
        return compress(declaration.type.dump_json(value))
    return declaration.type.dump_json(value).decode() if declaration.type else str(value)


def decode_document(document: Document[T], text: str | None, mark: str | None = None) -> T | None:
    """Parse a document. If its stored mark is given, the value must have that mark too."""
    if text is None and mark is None:
        return None
    try:
        value: T = _parser(document)(text or "")
    except ValidationError as error:
        _refuse_newer(error)
        raise Unreadable(document.kind, mark or "") from None
    marks = [str(tag(value)) for tag in document.tags.values()]
    if mark is not None and marks[:1] != [mark]:  # No commit could ever replace the document.
        raise Unreadable(document.kind, mark)
    return value


def decode_record(record: Record[T], text: str | None) -> T | None:
    try:
        return record.type.validate_json(decompress(text)) if text else None
    except ValueError:
        raise Unreadable(record.kind) from None


def decode_entries(declaration: Log[T], texts: Iterable[str]) -> Iterator[tuple[str, T]]:
    """Yield each entry of a log as (text, value). A damaged entry is skipped."""
    for text in texts:
        with suppress(ValueError):
            yield text, declaration.type.validate_json(text) if declaration.type else cast(T, text)


def decode_config(text: str | None) -> Config:
    return decode_document(stored.CONFIG, text) or DEFAULT_CONFIG


def decode_person(
    person: str, wallet: str | None, staked: str | None, profile: str | None
) -> Person:
    chips = None if wallet is None else int(wallet)
    decoded = decode_document(stored.PROFILE, profile) or Profile()
    return Person(person, chips, int(staked or 0), decoded)


def decode_state(state: str) -> TableState | None:
    """Parse a table's state, or return None if it is damaged.

    The parser's error is dropped, since that error would quote secrets.
    """
    try:
        return STATE.validate_json(state)
    except ValidationError as error:
        _refuse_newer(error)
        return None
    except ValueError:
        return None


def decode_table(
    fields: Sequence[str | None], decode: Callable[[str], TableState | None] = decode_state
) -> StoredTable:
    """Parse the `TABLE_FIELDS` of a table's hash. Raise `UnreadableTable`."""
    state, version, posted, balances, language, listed, titles = fields
    decoded = decode(state) if state is not None else None
    if state is not None and decoded is None:
        raise UnreadableTable
    try:
        where, wallets = decode_posted(posted), decode_balances(balances)
        people, worn = decode_listed(listed), decode_titles(titles)
        return StoredTable(decoded, int(version or 0), where, wallets, language or "", people, worn)
    except (ValueError, TypeError):
        raise UnreadableTable from None


def encode_posted(posted: Posted) -> str:
    """Return a message's record as JSON, or "" for an empty record.

    Defaults are left out, since the text is compared whole and a new field must not change it.
    """
    fields = {name: value for name, value in posted._asdict().items() if value}
    return json.dumps(fields) if fields else ""


def decode_posted(posted: str | None) -> Posted:
    return Posted(**json.loads(posted)) if posted else Posted()


def decode_balances(balances: str | None) -> dict[str, int]:
    return {who: int(chips) for who, chips in json.loads(balances).items()} if balances else {}


def encode_listed(people: Set[str]) -> str:
    return json.dumps(sorted(people))


def decode_listed(listed: str | None) -> frozenset[str]:
    """Parse the people who list a table. Damage counts as nobody, so the next commit mends it."""
    try:
        return _LISTED.validate_json(listed) if listed else frozenset()
    except ValidationError:
        return frozenset()


def encode_titles(titles: Mapping[str, WornTitle]) -> str:
    return _TITLES.dump_json(titles).decode() if titles else ""


def decode_titles(titles: str | None) -> Mapping[str, WornTitle]:
    """Parse the titles worn at a table. Damage counts as none, since it must void no round."""
    try:
        return _TITLES.validate_json(titles) if titles else {}
    except ValidationError:
        return {}


@cache
def _parser(document: Document[Any]) -> Callable[[str], Any]:
    return lru_cache(document.cache_size)(document.type.validate_json)


def _refuse_newer(error: ValidationError) -> None:
    """Raise `StoreUnavailable` if the only errors are unknown fields.

    Such data is not damaged: a newer release wrote it, and a newer process can play on.
    """
    if all(problem["type"] == "extra_forbidden" for problem in error.errors()):
        raise StoreUnavailable("a newer Upcard wrote this data, so upgrade this process") from None
