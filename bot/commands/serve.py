"""`upcard serve`: the bot on every platform that is set up, until it is told to stop."""

import asyncio
import gc
import logging
import sys
from contextlib import AsyncExitStack

from adapters.redis.client.clock import RedisClock
from adapters.redis.layout.presence import watch_format
from adapters.redis.store import RedisStore
from bot.backups.daily import DailyBackups
from bot.backups.quiet_hours import TrafficMeter
from bot.errors import Failure
from bot.health import Health
from bot.logs import LogHold, start_logging
from bot.metrics import PrometheusMeter
from bot.platforms import check_chosen, import_libraries, make_connections
from bot.settings import Settings, load_settings
from bot.signals import on_stop_signal
from bot.wiring import open_redis
from core.chat.chat import Chat
from core.chat.dispatch.overload import LoadShedder
from core.chat.platform import CannotConnect, Connection
from core.chat.text.languages import compile_catalogues
from core.house.house import House

log = logging.getLogger(__name__)

SWITCH_SECONDS = 0.0002
"""The interpreter's thread switch interval.

While the worker's thread runs, the event loop waits this long after each of a click's system calls.
At Python's default of 5 ms, drawing one picture would hold up every table.
"""
COLLECTION_THRESHOLD = 10_000
"""How many more objects than were freed must be made before the garbage collector runs.

At Python's default of 700, a burst of clicks is scanned over and over while it is in flight.
"""
QUIET_START_SECONDS = 5.0
"""How long log lines are held back during the start.

A start that takes longer is waiting out an outage or a backup, which the log must report.
"""


def run() -> None:
    settings = load_settings()
    if fault := check_chosen(settings):
        raise Failure(f"{fault.text} {fault.remedy}")
    start_logging(settings)
    with LogHold() as hold:
        try:
            asyncio.run(Service(settings, hold).run())
        except CannotConnect as error:
            raise Failure(str(error)) from None


class Service:
    """The running bot: starts the store and each platform, and shuts them down in order."""

    def __init__(self, settings: Settings, hold: LogHold) -> None:
        self._settings = settings
        self._hold = hold
        self._resources = AsyncExitStack()
        self._chats: list[Chat] = []
        self._starting: set[str] = set()
        self._health: Health | None = None
        self._duties: list[asyncio.Task[None]] = []
        """Tasks that end only when the process cannot go on."""

    async def run(self) -> None:
        async with self._resources:
            serving = asyncio.create_task(self._serve())
            self._resources.enter_context(on_stop_signal(serving.cancel))
            try:
                await serving
            except asyncio.CancelledError:
                log.info("Stopping")
            finally:
                await self._wind_down()

    async def _serve(self) -> None:
        settings = self._settings
        # Both block the event loop, so a call to the store that was in flight would time out.
        import_libraries(settings)
        compile_catalogues()
        timer = asyncio.get_running_loop().call_later(QUIET_START_SECONDS, self._hold.release)
        self._resources.callback(timer.cancel)
        client = await self._resources.enter_async_context(open_redis(settings))
        self._hold.flush()  # A repair or an upgrade is news even if the rest of the start fails.
        store, clock = RedisStore(client), await RedisClock.start(client)
        metrics = PrometheusMeter()
        meter = metrics if settings.upcard_health_port else TrafficMeter()
        backups = DailyBackups(settings, client, meter)
        self._duties += map(
            asyncio.create_task, (clock.keep(), watch_format(client), backups.run())
        )
        house = House(store, clock, meter=meter)
        connections = make_connections(settings, client, meter)
        if settings.upcard_health_port:
            self._health = Health(client, store, connections, metrics, backups)
            await self._resources.enter_async_context(
                self._health.serve(settings.upcard_health_host, settings.upcard_health_port)
            )
        sys.setswitchinterval(SWITCH_SECONDS)
        gc.set_threshold(COLLECTION_THRESHOLD)
        ready = {"platforms": ",".join(each.name for each in connections)}
        ready["store"] = settings.which_store
        shedder = LoadShedder()
        for connection in connections:
            self._chats.append(chat := Chat(house, connection, shedder))
            self._resources.push_async_callback(connection.close)
            self._starting.add(connection.name)
            self._duties.append(asyncio.create_task(self._run(connection, chat, ready)))
        await _first_to_end(self._duties)
        raise Failure("A connection ended for good. Start Upcard again.")

    async def _run(self, connection: Connection, chat: Chat, ready: dict[str, str]) -> None:
        """Connect and serve one platform, in its own task so that its outage delays no other."""
        await connection.start(chat)
        gc.freeze()  # Otherwise each full collection would stall play to scan the libraries.
        self._starting.remove(connection.name)
        if not self._starting:
            self._hold.release()
            log.info("Ready", extra=ready)
        duties = [*map(asyncio.create_task, (chat.run(), connection.watch()))]
        self._duties += duties
        await _first_to_end(duties)

    async def _wind_down(self) -> None:
        """Finish the actions in flight while the platforms and the store are still connected."""
        if self._health:
            self._health.is_stopping = True
        await asyncio.gather(*(chat.drain() for chat in self._chats))
        for duty in self._duties:
            duty.cancel()
        await asyncio.gather(*self._duties, return_exceptions=True)


async def _first_to_end(tasks: list[asyncio.Task[None]]) -> None:
    ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    ended.pop().result()
