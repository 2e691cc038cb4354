"""Turns the house's changes into the plan that lua/commit.lua checks and applies."""

import math
import secrets
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, assert_never

from pydantic_core import to_json

from adapters.redis.layout import codec
from adapters.redis.layout.keys import (
    DRAW,
    HOUSE,
    LASTING_KINDS,
    STAKED,
    TABLE_KINDS,
    WALLET,
    encode_ref,
    keys_of,
    stake_account,
)
from adapters.redis.layout.state_cache import StateCache
from core.game.shuffle import fingerprint
from core.house.chips.ledger import LASTING, LEDGER_LINES, Account, Movement
from core.house.people.boards import RICHEST, Board, DropBoards, Exclude, Rank, Unrank
from core.house.people.champions import MOST_HONOURS
from core.house.people.news import MOST_NEWS, NEWS_DAYS
from core.house.people.person import solo_table
from core.house.people.tallies import ClearTallies, Count
from core.house.place import Server, TableRef
from core.house.servers.calendar import DAY_SECONDS
from core.house.store import changes
from core.house.store.changes import LOG_ENTRIES, AdminAct, Change, Lock
from core.house.store.protocol import LANDING_SECONDS
from core.house.tables.results import HISTORY_DAYS, HISTORY_ROUNDS, round_id
from core.house.tournaments.tournament import Tournament

REQUEST_SECONDS = 900
"""How long a request's id is remembered. Neither platform delivers again any later."""
RECENT_SHOES = 25
_CLOSED_TABLE_SECONDS = DAY_SECONDS
_HISTORY_SECONDS = HISTORY_DAYS * DAY_SECONDS
# A shoe outlives its first round by some hours at most, and needs all its rounds.
_ROUND_SECONDS = _HISTORY_SECONDS + DAY_SECONDS
_ZADD_OPTIONS = {"set": (), "add": ("INCR",), "raise": ("GT",)}


class Commit:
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

    @property
    def keys(self) -> list[str]:
        return list(self._indexes)

    @property
    def plan(self) -> str:
        return _json(self._plan)

    def add(self, change: Change) -> None:  # noqa: C901  (one case for each kind of change)
        keys = self._keys
        match change:
            case changes.SaveTable():
                self._save_table(change)
            case Movement():
                self._move(change)
            case changes.SaveRound():
                self._save_round(change)
            case Count():
                self._count(change)
            case ClearTallies(person=person_id):
                self._write("DEL", keys.of("stats", person_id))
            case Rank():
                self._rank(change)
            case Unrank(person=person_id, boards=boards):
                for board in boards:
                    self._write("ZREM", keys.board(board), person_id)
            case Exclude(person=person_id, boards=boards):
                for board in boards:
                    self._write("SADD", keys.excluded(board), keys.pseudonym(person_id))
                    self._keep(keys.excluded(board), board.keep_seconds)
            case changes.SaveShoe(ref=ref, shoe=shoe):
                name = fingerprint(shoe.commitment)
                self._write("SET", keys.of("shoe", name), _json(shoe), "EX", _HISTORY_SECONDS)
                self._push(keys.of_table("shoes", ref), name, RECENT_SHOES, _HISTORY_SECONDS)
            case changes.SetTableAside(lock=lock):
                self._set_aside(lock)
            case changes.DropTable(ref=ref):
                self._drop_table(ref)
            case changes.Wake(ref=ref):
                self._write("ZADD", keys.timers, "XX", "LT", self._now, encode_ref(ref))
            case changes.SaveTournament():
                self._save_tournament(change)
            case changes.DropTournament(ref=ref, mark=mark):
                self._expect(keys.tournament(ref), "mark", mark)
                self._write("DEL", keys.tournament(ref))
                self._write("SREM", keys.tournaments, encode_ref(ref))
                self._write("ZREM", keys.timers, encode_ref(ref))
            case changes.ExpectPhase(tournament=seen):
                self._expect(keys.tournament(seen.ref), "phase", _phase(seen), "phase over")
            case changes.AddHonours(honours=honours):
                self._push(keys.champions, _json(honours), MOST_HONOURS)
            case changes.ListBan(person=person_id, until=until):
                self._list_until(keys.bans, [person_id], until)
            case changes.ListRecentEntrants(entrants=entrants, until=until):
                self._list_until(keys.recent_entrants, entrants, until)
                self._keep(keys.recent_entrants, until - self._now)
            case DropBoards(boards=boards):
                for board in boards:
                    self._write("UNLINK", keys.board(board))
                    self._write("UNLINK", keys.excluded(board))
            case changes.ExpectChips(person=person):
                self._expect(keys.balances, WALLET + person.id, person.wallet)
                self._expect(keys.balances, STAKED + person.id, person.staked or None)
            case changes.SaveProfile(person=person_id, profile=profile):
                key, revised = keys.profile(person_id), profile.revision + 1
                self._revise(key, revised, _json(replace(profile, revision=revised)))
                self._keep(key, change.keep_seconds)
            case changes.SaveNames(names=names, seated=seated):
                self._plan["names"] += [
                    [self._index(keys.names), person_id, name, person_id == seated]
                    for person_id, name in names.items()
                ]
            case changes.AddNews():
                self._add_news(change)
            case changes.SaveConfig(config=config):
                revised = config.revision + 1
                stored = config.model_copy(update={"revision": revised})
                self._revise(keys.config, revised, stored.model_dump_json())
            case AdminAct():
                self._push(keys.admin_log, _json(change), LOG_ENTRIES)
                self._register_server()
            case changes.ErasePerson(person=person_id):
                self._erase(person_id)
            case changes.KeepServer():
                self._plan["keeps_server"] = True
            case _:
                assert_never(change)

    def _save_table(self, save: changes.SaveTable) -> None:
        keys = self._keys
        key, member = self._hold(save.lock), encode_ref(save.lock.ref)
        state = self._states.encode(save.state)
        self._write("HSET", key, "state", state, "version", save.version, "language", save.language)
        if save.wake_at is not None:
            self._write("ZADD", keys.timers, save.wake_at, member)
        if save.awaits_draw:
            self._write("HSET", key, DRAW + save.lock.token, self._now + LANDING_SECONDS)
        if save.state.live_round or not (save.state.round or save.state.last_round):
            self._write("HDEL", key, "balances")
        if save.state.is_closed:
            # It holds no chips. It stays a while for the commitment that it has shown.
            self._write("SREM", keys.open_tables, member)
            awaits_prizes = save.state.reserved_for and not save.lock.ref.is_private
            self._keep(key, None if awaits_prizes else _CLOSED_TABLE_SECONDS)
            if save.lock.ref.is_private:  # No draw will end its timer.
                self._write("ZREM", keys.timers, member)
            elif not save.was_closed:
                self._note_closing(member)
        elif save.was_closed:
            self._write("SADD", keys.open_tables, member)
            self._keep(key, None)
            self._register_server()

    def _note_closing(self, member: str) -> None:
        key = self._keys.closed_tables
        # Any later commit keeps the table for another day, so this has time to spare.
        self._write("ZREMRANGEBYSCORE", key, "-inf", self._now - _HISTORY_SECONDS)
        self._write("ZADD", key, self._now, member)
        self._keep(key, _HISTORY_SECONDS)

    def _save_tournament(self, save: changes.SaveTournament) -> None:
        keys, new = self._keys, save.new
        key, stored = keys.tournament(new.ref), codec.TOURNAMENT.dump_json(new).decode()
        self._expect(key, "mark", save.old.mark if save.old else None)
        self._write("HSET", key, "mark", new.mark, "phase", _phase(new), "json", stored)
        self._write("SADD", keys.tournaments, encode_ref(new.ref))
        self._write("ZADD", keys.timers, save.wake_at, encode_ref(new.ref))

    def _add_news(self, add: changes.AddNews) -> None:
        key = self._keys.of("news", add.person)
        item, *old = (codec.NEWS.dump_json(each).decode() for each in (add.news, *add.instead_of))
        for each in old:
            self._write("LREM", key, 1, each)
        self._push(key, item, MOST_NEWS, NEWS_DAYS * DAY_SECONDS)

    def _erase(self, person: str) -> None:
        keys = self._keys
        self._write("HDEL", keys.balances, WALLET + person)
        self._write("HDEL", keys.names, person)
        self._write("ZREM", keys.bans, person)
        self._write("ZREM", keys.recent_entrants, person)
        for kind in ("ledger", *LASTING_KINDS, "history", "news"):
            self._write("DEL", keys.of(kind, person))
        self._drop_table(solo_table(self._server, person))
        self._write("SET", keys.erasure, self._plan["attempt"])

    def _drop_table(self, ref: TableRef) -> None:
        keys = self._keys
        # Without its lock, an action that has loaded the table must load it again.
        for kind in (*TABLE_KINDS, "lock"):
            self._write("DEL", keys.of_table(kind, ref))
        self._write("SREM", keys.open_tables, encode_ref(ref))
        self._write("ZREM", keys.timers, encode_ref(ref))

    def _set_aside(self, lock: Lock) -> None:
        keys, member = self._keys, encode_ref(lock.ref)
        key, aside = self._hold(lock), keys.of_table("aside", lock.ref)
        self._index(aside)
        self._write("COPY", key, aside, "REPLACE")
        self._keep(aside, _HISTORY_SECONDS)
        self._write("DEL", key)
        self._write("SREM", keys.open_tables, member)
        self._write("ZREM", keys.timers, member)

    def _move(self, movement: Movement) -> None:
        keys, person = self._keys, movement.person
        accounts: dict[Account, str] = {
            "house": HOUSE,
            "wallet": WALLET + person,
            "table": stake_account(movement.channel, movement.slot, person),
        }
        moved = codec.MOVEMENT.dump_json(movement, exclude_defaults=True).decode()
        self._plan["wallet_board"] = self._index(keys.board(RICHEST))
        self._plan["moves"].append(
            {
                "person": person,
                "source": accounts[movement.source],
                "target": accounts[movement.target],
                "amount": str(movement.amount),
                "ledger": self._index(keys.of("ledger", person)),
                "lasting": {word: self._index(keys.of(to, person)) for word, to in LASTING.items()},
                "ranks": movement.is_own_doing,
                # The script adds the balances, and the closing brace.
                "line": f'{{"time":{self._now:.3f},"movement":{moved}',
            }
        )
        if movement.about:
            self._write("SADD", keys.of("partners", movement.about), person)
        if not movement.is_at_a_table:
            self._register_server()

    def _save_round(self, save: changes.SaveRound) -> None:
        keys, record = self._keys, save.record
        key = keys.of("round", round_id(record.table, record.number))
        self._write("SET", key, codec.ROUND.dump_json(record).decode(), "EX", _ROUND_SECONDS)
        if save.players:
            table = self._index(keys.of_table("table", save.ref))
            self._plan["note_wallets"] = {"key": table, "people": list(save.players)}
        for person, past in save.players.items():
            self._push(keys.of("history", person), _json(past), HISTORY_ROUNDS, _HISTORY_SECONDS)

    def _count(self, count: Count) -> None:
        steps = [_increment(name, amount) for name, amount in count.add.items() if amount]
        planned = {
            "person": count.person,
            "key": self._index(self._keys.of("stats", count.person)),
            "steps": steps + [["HDEL", name] for name in count.clear],
            "peaks": count.peaks,
        }
        if ratio := count.ratio:
            planned["ratio"] = ratio._asdict() | self._board_entry(ratio.board, count.person)
        self._plan["counts"].append(planned)

    def _rank(self, rank: Rank) -> None:
        board, key = rank.board, self._keys.board(rank.board)
        arguments = [*_ZADD_OPTIONS[rank.how], str(rank.score), rank.person]
        self._plan["ranks"].append(self._board_entry(board, rank.person) | {"zadd": arguments})
        if board.keep_seconds:
            self._keep(key, board.keep_seconds)
        if board.most:
            self._write("ZREMRANGEBYRANK", key, 0, -board.most - 1)

    def _board_entry(self, board: Board, person: str) -> dict[str, str | int]:
        """What the script needs to put a person on a board, unless they are excluded from it."""
        keys = self._keys
        return {
            "board": self._index(keys.board(board)),
            "excluded": self._index(keys.excluded(board)),
            "pseudonym": keys.pseudonym(person),
        }

    def _list_until(self, key: str, people: Iterable[str], until: float) -> None:
        """In a sorted set of end times, which loses those that have passed."""
        for person in people:
            self._write("ZADD", key, until, person)
        self._write("ZREMRANGEBYSCORE", key, "-inf", self._now)

    def _register_server(self) -> None:
        self._write("ZADD", self._keys.servers, "NX", math.inf, self._server.id)
        self._write("SADD", self._keys.platforms, self._server.platform)

    def _hold(self, lock: Lock) -> str:
        """Make the commit depend on the lock, and give its table's key."""
        self._plan["lock"] = {
            "key": self._index(self._keys.of_table("lock", lock.ref)),
            "token": lock.token,
        }
        return self._keys.of_table("table", lock.ref)

    def _revise(self, key: str, revision: int, value: str) -> None:
        self._expect(key, "revision", revision - 1 or None)
        self._write("HSET", key, "revision", revision, "json", value)

    def _push(self, key: str, value: str, most: int, keep_seconds: float | None = None) -> None:
        self._write("LPUSH", key, value)
        self._write("LTRIM", key, 0, most - 1)
        self._keep(key, keep_seconds)

    def _keep(self, key: str, seconds: float | None) -> None:
        if seconds is None:
            self._write("PERSIST", key)
        else:
            self._write("EXPIRE", key, math.ceil(seconds))

    def _expect(
        self, key: str, field: str, value: str | int | None, otherwise: str = "changed"
    ) -> None:
        expected = "" if value is None else str(value)
        self._plan["expect"].append([self._index(key), field, expected, otherwise])

    def _write(self, command: str, key: str, *arguments: str | float) -> None:
        self._plan["writes"].append([command, self._index(key), *map(str, arguments)])

    def _index(self, key: str) -> int:
        return self._indexes.setdefault(key, len(self._indexes) + 1)


def _phase(tournament: Tournament) -> str:
    return f"{tournament.id}:{tournament.phase}"


def _increment(name: str, amount: float) -> list[str]:
    if isinstance(amount, int):
        return ["HINCRBY", name, str(amount)]
    return ["HINCRBYFLOAT", name, f"{amount:.9f}"]


def _json(value: object) -> str:
    return to_json(value).decode()
