"""Where everything is kept. This layout is a stored format.

A server's keys share a hash tag with its timers, so one script can change them all on a Cluster.
"""

import json
import re
from functools import lru_cache
from hashlib import sha256
from urllib.parse import quote, unquote
from zlib import crc32

from adapters.redis.client.buckets import BUCKETS, bucket_key
from adapters.redis.client.formats import UPKEEP
from core.house.chips.ledger import LASTING
from core.house.people.boards import Board
from core.house.place import Place, Server, TableRef

HOUSE = "house"
WALLET = "wallet:"
STAKED = "staked:"
STAKE = "table:"
"""Prefixes of the accounts in a server's balances. STAKED is a person's sum over all tables."""
DRAW = "draw:"
"""Prefix of a table's fields that each tell by when a draw under way will have landed."""
PRESENCE = "upcard:present:"
"""Prefix of the marks that running processes keep up."""
LEASE = UPKEEP + "lease:"
"""Prefix of the marks that only one process can hold."""
BACKUP_NOTES = UPKEEP + "backups"
"""A hash of the newest backup of each kind."""

LASTING_KINDS = tuple(dict.fromkeys(LASTING.values()))
PERSON_KINDS = ("ledger", *LASTING_KINDS, "stats", "history", "news", "partners")
TABLE_KINDS = ("table", "shoes", "aside")
RECORD_KINDS = ("request", "round", "shoe")
"""These never change once they are written."""

_SERVER_KEY = re.compile(r"upcard:\{\d+\}:server:([^:]+):([^:]+):([^:]+)")
_STAMP_OR_FLAG = re.compile(r"upcard:(\{\d+\}:)?(format|erased)")


def timers_key(bucket: int, platform: str) -> str:
    """A sorted set of tables, by when a sweeper should look."""
    return bucket_key(bucket, f"timers:{platform}")


def servers_key(bucket: int, platform: str) -> str:
    """A sorted set of server ids, by when their data is to be deleted: at -inf while it is."""
    return bucket_key(bucket, f"servers:{platform}")


def platforms_key(bucket: int) -> str:
    return bucket_key(bucket, "platforms")


def erasure_key(bucket: int) -> str:
    """A flag that is set while erased data may still be in the append-only file."""
    return bucket_key(bucket, "erased")


class Keys:
    def __init__(self, server: Server) -> None:
        bucket = crc32(str(server).encode()) % BUCKETS
        self.timers = timers_key(bucket, server.platform)
        self.servers = servers_key(bucket, server.platform)
        self.platforms = platforms_key(bucket)
        self.erasure = erasure_key(bucket)
        self.prefix = f"upcard:{{{bucket}}}:server:{server.platform}:{_safe(server.id)}:"
        self.config = self.prefix + "config"
        self.balances = self.prefix + "balances"
        self.names = self.prefix + "names"
        self.open_tables = self.prefix + "tables"
        self.closed_tables = self.prefix + "closed"
        self.tournaments = self.prefix + "tournaments"
        self.champions = self.prefix + "champions"
        self.bans = self.prefix + "bans"
        """A sorted set of people, by when their ban ends."""
        self.recent_entrants = self.prefix + "entrants"
        """A sorted set of people, by until when their tournament counts as just ended."""
        self.admin_log = self.prefix + "log"
        self.applications = self.prefix + "applications"
        self.pause = self.prefix + "pause"

    def of(self, kind: str, name: str) -> str:
        """For a person or a record."""
        return f"{self.prefix}{kind}:{_safe(name)}"

    def of_table(self, kind: str, ref: TableRef) -> str:
        """One of `TABLE_KINDS`, or the lock."""
        return f"{self.prefix}{kind}:{_table_name(ref.place.channel, ref.slot)}"

    def tournament(self, ref: TableRef) -> str:
        return self.of("tournament", ref.place.channel)

    def board(self, board: Board) -> str:
        return self.of("board", board.name)

    def excluded(self, board: Board) -> str:
        """A set of the pseudonyms of those who may not be ranked on the board."""
        return self.of("excluded", board.name)

    def profile(self, person: str) -> str:
        return f"{self.prefix}profile:{self.pseudonym(person)}"

    def pseudonym(self, person: str) -> str:
        """A hash that stands for a person's id in whatever outlasts their erasure."""
        return sha256((self.prefix + person).encode()).hexdigest()


keys_of = lru_cache(maxsize=1024)(Keys)


def owner_of(key: str) -> tuple[Server | None, str]:
    """The server whose key it is, if any, and its kind."""
    if match := _SERVER_KEY.match(key):
        server = Server(match[1], unquote(match[2]))
        if key.startswith(keys_of(server).prefix):
            return server, match[3]
    return None, ""


def is_bookkeeping(key: str) -> bool:
    """True for a key about the store itself, which a restore leaves in place."""
    return key.startswith((PRESENCE, UPKEEP)) or bool(_STAMP_OR_FLAG.fullmatch(key))


def is_data(key: str) -> bool:
    """The rest says who is at work on the store, and belongs in no backup."""
    return not is_bookkeeping(key) and owner_of(key)[1] not in ("lock", "pause", "import")


def shows_use(key: str) -> bool:
    """A bot that has only started on an empty store has noted no more than where it is."""
    return is_data(key) and owner_of(key)[1] != "applications"


def stake_account(channel: str, slot: str, person: str) -> str:
    return f"{STAKE}{_table_name(channel, slot)}:{person}"


def read_stake_account(server: Server, account: str) -> tuple[TableRef, str]:
    """The table and the person."""
    table, _, person = account.removeprefix(STAKE).partition(":")
    channel, _, slot = table.partition("/")
    return TableRef(Place(server, unquote(channel)), unquote(slot)), person


def encode_ref(ref: TableRef) -> str:
    server, channel, parent = ref.place
    return json.dumps([server.id, channel, parent, *filter(None, [ref.slot])])


def decode_ref(platform: str, member: str) -> TableRef:
    server, channel, parent, *slot = json.loads(member)
    return TableRef(Place(Server(platform, server), channel, parent), *slot)


def _table_name(channel: str, slot: str) -> str:
    return f"{_safe(channel)}/{_safe(slot)}".removesuffix("/")


def _safe(name: str) -> str:
    """No colon, slash, brace or wildcard of a name is taken for part of the key."""
    return name if name.isascii() and name.isalnum() else quote(name, safe="")
