"""Turns the house's changes into the plan that lua/commit.lua checks and applies."""

import math
import secrets
from collections.abc import Iterable
from functools import cache
from typing import Any, assert_never, cast

from pydantic_core import to_json

from adapters.redis.layout import codec, ledger_lines
from adapters.redis.layout.keys import (
    HOUSE,
    LASTING_KINDS,
    RENDER,
    STAKED,
    TABLE_KINDS,
    WALLET,
    encode_name,
    encode_ref,
    encode_timer,
    keys_of,
    stake_account,
)
from adapters.redis.layout.state_cache import StateCache
from adapters.redis.layout.whereabouts import plan_listing
from core.game.state import TableState
from core.house.model.earned import EarnedTitle
from core.house.model.ledger import LASTING, LEDGER_LINES, Account, Movement
from core.house.model.news import NewTitle
from core.house.model.place import Server, TableRef
from core.house.model.posted import LANDING_SECONDS
from core.house.model.stored_table import people_named
from core.house.store.boards import RICHEST, Board
from core.house.store.changes import (
    Append,
    Award,
    Change,
    CloseAccount,
    Count,
    Delete,
    DropTable,
    Expect,
    ExpectChips,
    NoteVisit,
    PurgeFiles,
    Put,
    Rank,
    Remove,
    SaveTable,
    SetTableAside,
    SetTimer,
)
from core.house.store.declarations import Document, Key, Log, Ranking, Record
from core.house.store.errors import Conflict
from core.house.store.stored import EARNED_TITLES, NEWS, TABLE_TRACE_SECONDS

REQUEST_SECONDS = 900
"""How long a request's id is kept for idempotency. Neither platform redelivers any later."""
_ZADD_OPTIONS = {"set": (), "add": ("INCR",), "raise": ("GT",)}
_TIMER_OPTIONS = {"set": (), "sooner": ("LT",), "sooner if set": ("XX", "LT")}


class Commit:
    """Builds the keys and the JSON plan for one run of the commit script."""

    def __init__(self, server: Server, request: str, now: float, states: StateCache) -> None:
        self._server, self._now, self._states = server, now, states
        self._keys = keys = keys_of(server)
        first_keys = keys.of("request", request), keys.balances, keys.pause, keys.servers
        self._indexes = {key: index for index, key in enumerate(first_keys, start=1)}
        self._plan: dict[str, Any] = {
            "attempt": secrets.token_hex(8),
            "remember_seconds": REQUEST_SECONDS,
            "server": server.id,
            "ledger_lines": LEDGER_LINES,
            "expect": [],
            "moves": [],
            "writes": [],
            "ranks": [],
            "counts": [],
            "names": [],
        }
        self._trimmed: set[str] = set()
        self._has_personal_data = False
        self.errors: list[type[Exception]] = []
        """For each of the plan's expectations, in order, what to raise if it fails."""
        self.state = ""
        """The state of the table that is saved, if any. In the plan it would need escaping."""

    @property
    def keys(self) -> list[str]:
        return list(self._indexes)

    @property
    def plan(self) -> str:
        return to_json(self._plan).decode()

    def add_all(self, changes: Iterable[Change]) -> None:
        for change in changes:
            self._add(change)
        # A commit with a lock is at a table, which listed the server when the table opened.
        if self._has_personal_data and "lock" not in self._plan:
            self._register_server()

    def _add(self, change: Change) -> None:  # noqa: C901  (one case for each kind of change)
        keys = self._keys
        match change:
            case Movement():
                self._move(change)
            case Rank():
                self._rank(change)
            case Put():
                self._put(change)
            case Append():
                self._append(change)
            case Count():
                self._count(change)
            case Award():
                self._award(change)
            case Remove():
                self._remove(change)
            case Delete(key=key):
                self._delete(key)
            case Expect(key=key):
                self._expect(keys.declared(key), change.tag, change.value, change.error)
            case SetTimer(timer=timer, at=None):
                self._write("ZREM", keys.timers, encode_timer(timer))
            case SetTimer(timer=timer, at=at, how=how):
                self._write("ZADD", keys.timers, *_TIMER_OPTIONS[how], str(at), encode_timer(timer))
            case ExpectChips(person=person):
                self._expect(keys.balances, WALLET + person.id, person.wallet)
                self._expect(keys.balances, STAKED + person.id, person.staked or None)
            case NoteVisit(names=names, seated=seated):
                self._plan["keeps_server"] = True
                self._plan["names"] += [
                    [self._index(keys.names), person_id, name, person_id == seated]
                    for person_id, name in names.items()
                ]
            case CloseAccount(person=person_id):
                self._close_account(person_id)
            case PurgeFiles():
                self._write("SET", keys.erasure, self._plan["attempt"])
            case SaveTable():
                self._save_table(change)
            case SetTableAside():
                self._set_aside(change)
            case DropTable(ref=ref):
                self._drop_table(ref)
            case _:
                assert_never(change)

    def _put(self, put: Put[Any]) -> None:
        declaration, key = put.key.declaration, self._keys.declared(put.key)
        keep_seconds = put.keep_seconds or declaration.keep_seconds
        if isinstance(declaration, Record):
            lifetime = ("EX", math.ceil(keep_seconds)) if keep_seconds else ()
            self._write("SET", key, codec.encode(declaration, put.value), *lifetime)
        elif isinstance(declaration, Document):
            if put.replaces is not None:
                self._expect(key, next(iter(declaration.tags)), put.replaces)
            tags = [
                part for name, tag in declaration.tags.items() for part in (name, tag(put.value))
            ]
            self._write("HSET", key, "json", codec.encode(declaration, put.value), *map(str, tags))
            self._set_lifetime(key, keep_seconds)
            self._note_written(put.key)

    def _append(self, append: Append[Any]) -> None:
        declaration, key = cast(Log[Any], append.key.declaration), self._keys.declared(append.key)
        self._write("LPUSH", key, codec.encode(declaration, append.entry))
        self._write("LTRIM", key, 0, declaration.most - 1)
        self._set_lifetime(key, declaration.keep_seconds)
        self._note_written(append.key)

    def _note_written(self, key: Key[Any]) -> None:
        """List a thing in its index, and list its server as one that has data."""
        declaration = key.declaration
        if declaration.index:
            self._write("SADD", self._keys.index(declaration), encode_name(key.name))
        if declaration.owner == "person":
            self._has_personal_data = True
        elif not declaration.is_referred_to:
            self._register_server()

    def _remove(self, remove: Remove) -> None:
        declaration, key = remove.key.declaration, self._keys.declared(remove.key)
        if isinstance(declaration, Log):
            self._write("LREM", key, -1, codec.encode(declaration, remove.member))
            return
        self._write("ZREM", key, remove.member)
        if remove.excludes and (exclusions := self._keys.exclusions(remove.key)):
            self._write("SADD", exclusions, self._keys.pseudonym(remove.member))
            self._set_lifetime(exclusions, declaration.keep_seconds)

    def _delete(self, key: Key[Any]) -> None:
        self._write("UNLINK", self._keys.declared(key))
        if exclusions := self._keys.exclusions(key):
            self._write("UNLINK", exclusions)
        if key.declaration.index:
            self._write("SREM", self._keys.index(key.declaration), encode_name(key.name))

    def _save_table(self, save: SaveTable) -> None:
        keys, table, state = self._keys, save.table, cast(TableState, save.table.state)
        key = self._require_lock(save.ref, save.lock)
        self._plan["table"], self.state = self._index(key), self._states.encode(state)
        fields = "version", table.version, "language", table.language
        self._write("HSET", key, *fields, "titles", codec.encode_titles(table.titles))
        if save.begins_render:
            self._write("HSET", key, RENDER + save.lock, self._now + LANDING_SECONDS)
        if state.live_round or not (state.round or state.last_round):
            self._write("HDEL", key, "balances")
        if save.paid:
            self._plan["note_wallets"] = {"key": self._index(key), "people": save.paid}
        if sets_lifetime := state.is_closed or save.was_closed:
            self._set_lifetime(key, save.keep_seconds)
        if state.is_closed:
            self._write("SREM", keys.open_tables, encode_ref(save.ref))
        elif save.was_closed:
            self._write("SADD", keys.open_tables, encode_ref(save.ref))
            self._register_server()
        if not save.ref.is_private:
            named = people_named(state)
            if sets_lifetime or named != table.listed:
                self._plan["listing"] = plan_listing(save.ref, table.listed, named, self._index)

    def _close_account(self, person: str) -> None:
        """Delete a wallet, name and ledger. The gift partners stay, for `redact_gifts`."""
        keys = self._keys
        self._write("HDEL", keys.balances, WALLET + person)
        self._write("HDEL", keys.names, person)
        for kind in ("ledger", *LASTING_KINDS):
            self._write("DEL", keys.of(kind, person))

    def _drop_table(self, ref: TableRef) -> None:
        # Deleting the lock too makes any action that has loaded the table load it again.
        for kind in (*TABLE_KINDS, "lock"):
            self._write("DEL", self._keys.of_table(kind, ref))
        self._unlist_table(ref)

    def _set_aside(self, change: SetTableAside) -> None:
        ref = change.ref
        key, aside = self._require_lock(ref, change.lock), self._keys.of_table("aside", ref)
        self._index(aside)
        self._write("COPY", key, aside, "REPLACE")
        self._set_lifetime(aside, TABLE_TRACE_SECONDS)
        self._write("DEL", key)
        self._unlist_table(ref)
        self._plan["listing"] = plan_listing(ref, change.listed, set(), self._index)

    def _unlist_table(self, ref: TableRef) -> None:
        self._write("SREM", self._keys.open_tables, encode_ref(ref))
        self._write("ZREM", self._keys.timers, encode_timer(ref.timer))

    def _move(self, movement: Movement) -> None:
        keys, person = self._keys, movement.person
        accounts: dict[Account, str] = {
            "house": HOUSE,
            "wallet": WALLET + person,
            "table": stake_account(movement.channel, movement.slot, person),
        }
        self._plan["wallet_board"] = self._index(keys.declared(RICHEST))
        self._plan["moves"].append(
            {
                "person": person,
                "source": accounts[movement.source],
                "target": accounts[movement.target],
                "amount": str(movement.amount),
                "ledger": self._index(keys.of("ledger", person)),
                "lasting": {word: self._index(keys.of(to, person)) for word, to in LASTING.items()},
                "ranks": movement.is_own_doing,
                "line_end": ledger_lines.encode_after_balances(movement, self._now),
            }
        )
        if movement.about:
            self._write("SADD", keys.of("partners", movement.about), person)
        if not movement.is_at_a_table:
            self._register_server()

    def _count(self, count: Count) -> None:
        declaration, name = count.key
        steps = [["HDEL", field] for field in count.clear]
        steps += [_increment(field, amount) for field, amount in count.add.items() if amount]
        steps += [["HSETNX", field, str(value)] for field, value in count.defaults.items()]
        if declaration.keep_seconds:
            steps.append(["EXPIRE", str(math.ceil(declaration.keep_seconds))])
        key = self._index(self._keys.declared(count.key))
        planned: dict[str, Any] = {"key": key, "steps": steps, "peaks": count.peaks}
        if declaration.owner == "person":
            planned["person"] = name
        if ratio := count.ratio:
            planned["ratio"] = ratio._asdict() | self._ranking_entry(ratio.board, str(name))
        self._plan["counts"].append(planned)
        if declaration.index:  # Otherwise, what is counted has listed the server as having data.
            self._note_written(count.key)

    def _award(self, award: Award) -> None:
        """Plan with tuples, which are quicker than dicts, since most rounds' ends come here."""
        keys, person, only_if = self._keys, award.person, award.only_if
        condition = (self._index(keys.declared(only_if.key)), *only_if[1:]) if only_if else False
        earned = self._index(keys.of(EARNED_TITLES.kind, person))
        news = self._index(keys.of(NEWS.kind, person))
        entry = earned, news, int(self._now), *_title_and_news(award.title)
        self._plan.setdefault("awards", []).append((person, award.needs_wallet, condition, entry))
        if not award.needs_wallet:  # Otherwise, the wallet has listed the server as having data.
            self._has_personal_data = True

    def _rank(self, rank: Rank) -> None:
        ranking, key = cast(Ranking, rank.key.declaration), self._keys.declared(rank.key)
        arguments = [*_ZADD_OPTIONS[rank.how], str(rank.score), rank.person]
        self._plan["ranks"].append(self._ranking_entry(rank.key, rank.person) | {"zadd": arguments})
        if key in self._trimmed:  # The script ranks everyone before it trims.
            return
        self._trimmed.add(key)
        if ranking.scores_expire:
            self._write("ZREMRANGEBYSCORE", key, "-inf", self._now)
        if ranking.most:
            self._write("ZREMRANGEBYRANK", key, 0, -ranking.most - 1)
        if ranking.keep_seconds:
            self._set_lifetime(key, ranking.keep_seconds)

    def _ranking_entry(self, ranking: Board, person: str) -> dict[str, str | int]:
        """Return what the script needs to rank a person, and to check if they are excluded."""
        keys = self._keys
        entry: dict[str, str | int] = {"board": self._index(keys.declared(ranking))}
        if exclusions := keys.exclusions(ranking):
            entry |= {"excluded": self._index(exclusions), "pseudonym": keys.pseudonym(person)}
        return entry

    def _register_server(self) -> None:
        self._write("ZADD", self._keys.servers, "NX", math.inf, self._server.id)
        self._write("SADD", self._keys.platforms, self._server.platform)

    def _require_lock(self, ref: TableRef, lock: str) -> str:
        """Make the commit depend on a table's lock, and return the table's key."""
        self._plan["lock"] = {"key": self._index(self._keys.of_table("lock", ref)), "token": lock}
        return self._keys.of_table("table", ref)

    def _set_lifetime(self, key: str, seconds: float | None) -> None:
        """Set a key's TTL or, with None, remove the TTL."""
        if seconds is None:
            self._write("PERSIST", key)
        else:
            self._write("EXPIRE", key, math.ceil(seconds))

    def _expect(
        self, key: str, field: str, value: str | int | None, error: type[Exception] = Conflict
    ) -> None:
        expected = "" if value is None else str(value)
        self._plan["expect"].append([self._index(key), field, expected])
        self.errors.append(error)

    def _write(self, command: str, key: str, *arguments: str | float) -> None:
        self._plan["writes"].append([command, self._index(key), *map(str, arguments)])

    def _index(self, key: str) -> int:
        """Return a key's position in the script's KEYS, from 1, and add the key if it is new."""
        return self._indexes.setdefault(key, len(self._indexes) + 1)


@cache
def _title_and_news(title: EarnedTitle) -> tuple[object, ...]:
    return title.value, codec.encode(NEWS, NewTitle(title)), NEWS.most, NEWS.keep_seconds


def _increment(name: str, amount: float) -> list[str]:
    if isinstance(amount, int):
        return ["HINCRBY", name, str(amount)]
    return ["HINCRBYFLOAT", name, f"{amount:.9f}"]
