"""A strict Discord on loopback."""

import asyncio
import time
from collections import Counter, deque
from datetime import UTC, datetime

from aiohttp import web
from cachetools import FIFOCache, TTLCache
from discord import Permissions

from adapters.discord.connection import DiscordConnection
from adapters.discord.emojis import NAMES
from tests.fakes.discord.faults import Faults, RateLimits
from tests.fakes.discord.gateway import Gateway
from tests.fakes.discord.guild import Guild
from tests.fakes.discord.http import API_PATH, application
from tests.fakes.discord.rest import DEADLINE_SECONDS
from tests.fakes.discord.world import (
    APPLICATION_ID,
    MAY_POST,
    TOKEN,
    Channel,
    Directory,
    Exchange,
    id_at,
    new_id,
)

CLICK = 3
MESSAGES_KEPT_IN_A_CHANNEL = 5


class FakeDiscord:
    """What Discord would refuse of any bot lands in `violations`, and what it refuses for want of
    a permission, a message or a rate limit's room is counted in `refusals`.

    With `has_emojis` the card faces exist already, so the bot has none to paint and upload.
    With `remember`, only that many interactions, private messages and payloads are kept.
    """

    grants_embed_links = False
    """True if each new channel lets the bot send embeds, which release 0.2 needs."""

    def __init__(
        self,
        *,
        rate_limits=False,
        has_emojis=True,
        remember=None,
        application_id=APPLICATION_ID,
        id_digits=18,
    ):
        self.application_id = application_id
        self.directory = Directory(id_digits)
        self.bot = self.directory.user("Upcard")
        self.gateway = Gateway(self)
        self.faults = Faults()
        self.rate_limits = RateLimits(rate_limits)
        self.excuses_silence = False
        """Set while bots are being killed: an unanswered interaction is then no violation."""

        self.clock = time.time
        """Stamps the interactions, and is the monotonic clock of a bot in this process."""
        self.clock_offset = 0
        """By how many seconds Discord's time is ahead of that clock."""
        self.lag = 0
        """How many seconds old an interaction is when it reaches the bot."""

        self.on_draw = lambda posted: None
        """Called for each new or rewritten public message."""

        self.violations = []
        self.requests = Counter()  # by route
        self.refusals = Counter()  # by Discord's error code, or 429
        self.received = deque(maxlen=remember)  # (route, body, files)
        self.last_heard = 0.0

        self.commands = []
        self.emojis = {name: new_id() for name in NAMES.values()} if has_emojis else {}
        self.interactions_endpoint_url = None
        self.install_params = {"scopes": ["applications.commands", "bot"], "permissions": "8"}
        """What the Add App button asks for."""
        self.has_user_install = False
        self.is_token_revoked = False
        self.takes_uploads = True
        self.blocked_word = None
        """AutoMod refuses a message that holds it."""
        self.nicknames, self.locales = {}, {}  # by person
        self.communities = {}  # server: its locale
        self.guilds = {}  # id: whether it is available
        self.system_channels, self.joined_at = {}, {}  # by the guild's id
        self.channels = {}
        self.admins = {"you"}
        self.exchanges, self.private, self.uploads = (
            FIFOCache(remember) if remember else {} for _ in range(3)
        )
        self.nonces = TTLCache(remember or 100_000, 180)
        self.connections = []
        self._public = {}
        self._guilds_by_name = {}
        self._is_forgetful = bool(remember)
        self._servers_met = set()
        for server in ("home", "away"):
            self.add_bot(server)

    async def __aenter__(self):
        self._runner = web.AppRunner(application(self), access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.address = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self.api_url = f"http://{self.address}{API_PATH}"
        self.gateway_url = f"ws://{self.address}/gateway"
        return self

    async def __aexit__(self, failure, *_):
        for connection in self.connections:
            await connection.close()
        await self._runner.cleanup()
        if not failure:
            self.check()

    def check(self):
        assert not self.violations, "\n".join(self.violations)

    @property
    def environment(self):
        """What points `upcard serve` here."""
        return {
            "DISCORD_TOKEN": TOKEN,
            "DISCORD_API_URL": self.api_url,
            "DISCORD_GATEWAY_URL": self.gateway_url,
        }

    def connection(self, commands, **options):
        """A connection that points here, not yet started. It is closed with the fake."""
        defaults = {"token": TOKEN, "api_url": self.api_url, "gateway_url": self.gateway_url}
        defaults["monotonic"] = lambda: self.clock()
        self.connections.append(DiscordConnection(commands=commands, **defaults | options))
        return self.connections[-1]

    @property
    def is_connected(self):
        return any(session.socket is not None for session in self.gateway.sessions.values())

    def add_bot(self, server, system_channel=None):
        """The server keeps a system channel that it was given before."""
        self._servers_met.add(server)
        guild = self.directory.id("server", server)
        self.guilds[guild] = True
        self.joined_at[guild] = self.clock()
        if system_channel:
            self.system_channels[guild] = system_channel
        self.gateway.dispatch(guild, "GUILD_CREATE", self.guild_payload(guild))

    def guild_payload(self, guild):
        """As much of GUILD_CREATE as tells since when the bot is there, and where it may post."""
        server, channel = self.directory.names.get(guild), self.system_channels.get(guild)
        channels = []
        if channel:
            lacking = MAY_POST.value & ~channel.permissions.value
            overwrite = {"id": guild, "type": 0, "allow": "0", "deny": str(lacking)}
            channels.append(channel.payload() | {"permission_overwrites": [overwrite]})
        return {
            "id": guild,
            "joined_at": datetime.fromtimestamp(self.joined_at.get(guild, 0), UTC).isoformat(),
            "system_channel_id": channel and channel.id,
            "channels": channels,
            "roles": [{"id": guild, "name": "@everyone", "permissions": str(MAY_POST.value)}],
            "members": [{"user": self.bot, "roles": [], "flags": 0}],
            "features": ["COMMUNITY"] if server in self.communities else [],
            "preferred_locale": self.communities.get(server, "en-US"),
        }

    def remove_bot(self, server):
        guild = self.directory.id("server", server)
        del self.guilds[guild]
        self.gateway.dispatch(guild, "GUILD_DELETE", {"id": guild})

    def set_outage(self, server, is_out):
        guild = self.directory.id("server", server)
        self.guilds[guild] = not is_out
        event = "GUILD_DELETE" if is_out else "GUILD_CREATE"
        facts = {"id": guild} if is_out else self.guild_payload(guild)
        self.gateway.dispatch(guild, event, facts | {"unavailable": is_out})

    def guild(self, server="home"):
        """The server's roles and members, made on first use."""
        if server not in self._guilds_by_name:
            self._guilds_by_name[server] = Guild(self, server)
        return self._guilds_by_name[server]

    def channel(self, name="lobby", server="home"):
        """Made on first use. Change its `permissions`, `is_deleted` and so on at will."""
        snowflake = self.directory.id("channel", name, server)
        if snowflake not in self.channels:
            if server not in self._servers_met:
                self.add_bot(server)
            parent = self.channel(name.split("/")[0], server).id if "/" in name else None
            self.channels[snowflake] = Channel(snowflake, name, server, parent)
            self.channels[snowflake].permissions.embed_links = self.grants_embed_links
        return self.channels[snowflake]

    def keep(self, posted):
        if posted.is_private:
            self.private[posted.id] = posted
            return posted
        messages, posted.channel.last_message_id = posted.channel.messages, posted.id
        self._public[posted.id] = messages[posted.id] = posted
        if self._is_forgetful and len(messages) > MESSAGES_KEPT_IN_A_CHANNEL:
            self.delete_message(next(iter(messages)))
        self.on_draw(posted)
        return posted

    def find_message(self, message_id):
        return self._public.get(message_id) or self.private.get(message_id)

    def delete_message(self, message_id):
        posted = self._public.pop(message_id)
        posted.is_deleted = True
        del posted.channel.messages[message_id]

    def expire_tokens(self):
        for exchange in self.exchanges.values():
            exchange.is_expired = exchange.is_excused = True

    def interact(self, kind, data, person, channel, message=None, *, is_direct=False):
        """Send an interaction and return at once, which is what a load test wants."""
        snowflake = id_at(self.clock() + self.clock_offset - self.lag)
        exchange = Exchange(snowflake, f"secret-token-{snowflake}", kind, channel, message)
        exchange.sent_at -= self.lag
        exchange.is_excused = self.lag > 0
        self.exchanges[exchange.token] = exchange
        payload = {
            "id": snowflake,
            "application_id": self.application_id,
            "type": kind,
            "token": exchange.token,
            "version": 1,
            "data": data,
            "channel_id": channel.id,
            "app_permissions": str(channel.permissions.value),
            "locale": self.locales.get(person, "en-US"),
            "attachment_size_limit": 10 * 2**20,
        }
        if is_direct:
            payload |= {"channel": {"id": channel.id, "type": 1}, "context": 1}
            payload["user"] = self.directory.user(person)
        else:
            payload |= {"channel": channel.payload(), "context": 0}
            payload["guild_id"] = self.directory.id("server", channel.server)
            payload["member"] = self._member(person, channel.server)
            payload["guild_locale"] = locale = self.communities.get(channel.server, "en-US")
            features = ["COMMUNITY"] if channel.server in self.communities else []
            payload["guild"] = {"id": payload["guild_id"], "locale": locale, "features": features}
        if message:
            payload["message"] = message.payload(self.bot)
        if kind == CLICK and message and not message.has_control(data["custom_id"]):
            exchange.is_refused = exchange.is_excused = True
            exchange.answered.set()
        else:
            self._deliver(exchange, payload)
        return exchange

    async def answered(self, exchange):
        """Wait for the first response, until the deadline."""
        try:
            async with asyncio.timeout(exchange.sent_at + DEADLINE_SECONDS - time.monotonic()):
                await exchange.answered.wait()
        except TimeoutError:
            exchange.is_excused |= self.excuses_silence
            if not exchange.is_excused and not exchange.response:
                self.violations.append(f"interaction {exchange.id}: no answer in 3 s")

    def _member(self, person, server):
        guild = self.guild(server)
        rights = guild.permissions_of(person) | Permissions(manage_guild=person in self.admins)
        return guild.member_payload(person) | {"permissions": str(rights.value)}

    def _deliver(self, exchange, payload):
        event = payload.get("guild_id", "0"), "INTERACTION_CREATE", payload
        fault = self.faults.draw("deliver")
        if not fault or fault.kind == "duplicate":
            self.gateway.dispatch(*event)
        if fault:
            exchange.is_excused = True
            asyncio.get_running_loop().call_later(fault.seconds, self.gateway.dispatch, *event)
