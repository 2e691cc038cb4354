"""The names of all Redis keys, and of the members in them. This layout is a stored format.

A server's keys share a hash tag with its timers, so one script can change them all on a Cluster.
"""

import json
import re
from functools import lru_cache
from hashlib import sha256
from typing import Any
from urllib.parse import quote, unquote
from zlib import crc32

from adapters.redis.client.buckets import BUCKETS, bucket_key
from adapters.redis.client.formats import UPKEEP
from core.house.model.ledger import LASTING
from core.house.model.place import Place, Server, TableRef, Timer
from core.house.store import stored
from core.house.store.declarations import DECLARATIONS, Declaration, Key, Name, Ranking, Record

HOUSE = "house"
WALLET = "wallet:"
STAKED = "staked:"
STAKE = "table:"
"""Prefixes of the accounts in a server's balances. STAKED is a person's sum over all tables."""
RENDER = "draw:"
"""Prefix of the fields that say by when each render of a live message will have landed."""
PRESENCE = "upcard:present:"
"""Prefix of the presence keys, which each running process keeps renewing."""
LEASE = UPKEEP + "lease:"
"""Prefix of the leases, each of which only one process can hold."""
BACKUP_NOTES = UPKEEP + "backups"
"""A hash of the newest backup of each kind."""

LASTING_KINDS = tuple(dict.fromkeys(LASTING.values()))
ACCOUNT_KINDS = ("ledger", *LASTING_KINDS, "partners")
"""The kinds of key that the books keep for each person."""
TABLE_KINDS = (stored.TABLE.kind, stored.RECENT_SHOES.kind, "aside")
"""The kinds of key that a table has, apart from its lock."""
_TRANSIENT_KINDS = {"lock", "pause", *(each.kind for each in DECLARATIONS if not each.is_backed_up)}
_RECORD_KINDS = {"request", *(each.kind for each in DECLARATIONS if isinstance(each, Record))}

_SERVER_KEY = re.compile(r"upcard:\{\d+\}:server:([^:]+):([^:]+):([^:]+)")
_STAMP_OR_FLAG = re.compile(r"upcard:(\{\d+\}:)?(format|erased)")


def timers_key(bucket: int, platform: str) -> str:
    """Return the key of a sorted set of timers, scored by when each is due."""
    return bucket_key(bucket, f"timers:{platform}")


def servers_key(bucket: int, platform: str) -> str:
    """Return the key of a sorted set of server ids, scored by deletion time.

    The score is +inf if no deletion is set, and -inf while the server is being deleted.
    """
    return bucket_key(bucket, f"servers:{platform}")


def platforms_key(bucket: int) -> str:
    return bucket_key(bucket, "platforms")


def erasure_key(bucket: int) -> str:
    """Return the key of a flag that is set while erased data may be in the append-only file."""
    return bucket_key(bucket, "erased")


class Keys:
    """The Redis keys of one server."""

    def __init__(self, server: Server) -> None:
        bucket = crc32(str(server).encode()) % BUCKETS
        self.timers = timers_key(bucket, server.platform)
        self.servers = servers_key(bucket, server.platform)
        self.platforms = platforms_key(bucket)
        self.erasure = erasure_key(bucket)
        self.prefix = f"upcard:{{{bucket}}}:server:{server.platform}:{_safe(server.id)}:"
        self.balances = self.prefix + "balances"
        self.names = self.prefix + "names"
        self.open_tables = self.prefix + "tables"
        self.applications = self.prefix + "applications"
        self.pause = self.prefix + "pause"
        self.config = self.declared(stored.CONFIG.of())

    def declared(self, key: Key[Any]) -> str:
        """Return the Redis key of a thing that `stored.py` declares."""
        declaration, name = key
        if isinstance(name, TableRef):
            return self.of_table(declaration.kind, name)
        if isinstance(name, Place):
            return self.of(declaration.kind, name.channel)
        if declaration.outlasts_erasure:
            return self.of(declaration.kind, self.pseudonym(name))
        is_single = not name and declaration.owner == "server" and not declaration.is_referred_to
        return self.prefix + declaration.kind if is_single else self.of(declaration.kind, name)

    def index(self, declaration: Declaration[Any]) -> str:
        """Return the key of the set that lists a declaration's names."""
        return self.prefix + declaration.index

    def exclusions(self, key: Key[Any]) -> str | None:
        """Return the key of the set of pseudonyms kept off a ranking, if it can have one."""
        ranking, name = key
        kind = isinstance(ranking, Ranking) and ranking.exclusions
        return self.of(kind, str(name)) if kind else None

    def of(self, kind: str, name: str) -> str:
        """Return the key of the thing of that kind and name, such as a person's ledger."""
        return f"{self.prefix}{kind}:{_safe(name)}"

    def of_table(self, kind: str, ref: TableRef) -> str:
        """Return the key of a table's lock, or of one of its `TABLE_KINDS`."""
        return f"{self.prefix}{kind}:{_table_name(ref.place.channel, ref.slot)}"

    def pseudonym(self, person: str) -> str:
        """Return the hash that stands for a person's id in whatever outlasts their erasure."""
        return sha256((self.prefix + person).encode()).hexdigest()


keys_of = lru_cache(maxsize=1024)(Keys)


def owner_of(key: str) -> tuple[Server | None, str]:
    """Return the server that a key belongs to and the key's kind, or else (None, "")."""
    if match := _SERVER_KEY.match(key):
        server = Server(match[1], unquote(match[2]))
        if key.startswith(keys_of(server).prefix):
            return server, match[3]
    return None, ""


def is_bookkeeping(key: str) -> bool:
    """True for a key about the store itself, which a restore leaves in place."""
    return key.startswith((PRESENCE, UPKEEP)) or bool(_STAMP_OR_FLAG.fullmatch(key))


def is_data(key: str) -> bool:
    """True for a key that belongs in a backup, unlike bookkeeping, locks and short-lived data."""
    return not is_bookkeeping(key) and owner_of(key)[1] not in _TRANSIENT_KINDS


def is_record(key: str) -> bool:
    """True for a key whose value never changes once it is written."""
    return owner_of(key)[1] in _RECORD_KINDS


def shows_use(key: str) -> bool:
    """True for a key which shows that the store has been used.

    An "applications" key does not count, since a bot writes those as soon as it starts.
    """
    return is_data(key) and owner_of(key)[1] != "applications"


def stake_account(channel: str, slot: str, person: str) -> str:
    return f"{STAKE}{_table_name(channel, slot)}:{person}"


def read_stake_account(server: Server, account: str) -> tuple[TableRef, str]:
    """Return the table and the person that a stake's account name stands for."""
    table, _, person = account.removeprefix(STAKE).partition(":")
    channel, _, slot = table.partition("/")
    return TableRef(Place(server, unquote(channel)), unquote(slot)), person


@lru_cache(maxsize=1024)  # Each commit at a table encodes its timer.
def encode_ref(ref: TableRef) -> str:
    server, channel, parent = ref.place
    return json.dumps([server.id, channel, parent, *filter(None, [ref.slot])])


def private_ref_prefix(server: Server) -> str:
    """Return how each encoded private table of a server begins, since it has no channel."""
    return json.dumps([server.id, ""]).removesuffix("]")


def decode_ref(platform: str, member: str) -> TableRef:
    server, channel, parent, *slot = json.loads(member)
    return TableRef(Place(Server(platform, server), channel, parent), *slot)


def encode_timer(timer: Timer) -> str:
    """Return a timer as a member of the sorted set. A table's timer is encoded as its table."""
    return encode_ref(TableRef.of(timer))


def decode_timer(platform: str, member: str) -> Timer:
    return decode_ref(platform, member).timer


def encode_name(name: Name) -> str:
    """Return a name as a member of a declaration's index."""
    return encode_ref(TableRef(name)) if isinstance(name, Place) else json.dumps(name)


def decode_name(platform: str, member: str) -> Name:
    name = json.loads(member)
    return name if isinstance(name, str) else decode_ref(platform, member).place


@lru_cache(maxsize=1024)  # One click names its table in several keys.
def _table_name(channel: str, slot: str) -> str:
    return f"{_safe(channel)}/{_safe(slot)}".removesuffix("/")


def _safe(name: str) -> str:
    """Percent-encode a name, so that no colon, slash, brace or wildcard in it is key syntax."""
    return name if name.isascii() and name.isalnum() else quote(name, safe="")
