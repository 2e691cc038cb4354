"""`upcard serve`: the bot on every platform that is set up, until it is told to stop."""

import asyncio
import gc
import logging
import signal
import sys
from contextlib import AsyncExitStack

from adapters.redis.clock import RedisClock
from adapters.redis.presence import watch_format
from adapters.redis.store import RedisStore
from bot.errors import Failure
from bot.health import Health
from bot.logs import LogHold, start_logging
from bot.metrics import PrometheusMeter
from bot.platforms import check_chosen, make_connections
from bot.settings import Settings, load_settings
from bot.wiring import open_redis
from core.chat.chat import Chat
from core.chat.platform import CannotConnect
from core.house.house import House
from core.house.meter import Meter

log = logging.getLogger(__name__)

SWITCH_SECONDS = 0.0002
"""While the workshop's thread runs, the loop waits this long after each of a click's system calls.
At Python's own 5 ms, one picture would hold up every table."""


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
    def __init__(self, settings: Settings, hold: LogHold) -> None:
        self._settings = settings
        self._hold = hold
        self._resources = AsyncExitStack()
        self._chats: list[Chat] = []
        self._health: Health | None = None
        self._duties: list[asyncio.Task[None]] = []
        """Tasks that end only when the process cannot go on."""

    async def run(self) -> None:
        async with self._resources:
            serving = asyncio.create_task(self._serve())
            _cancel_on_signal(serving, self._resources)
            try:
                await serving
            except asyncio.CancelledError:
                log.info("Stopping")
            finally:
                await self._wind_down()

    async def _serve(self) -> None:
        settings = self._settings
        client = await self._resources.enter_async_context(open_redis(settings))
        store, clock = RedisStore(client), await RedisClock.start(client)
        self._duties += map(asyncio.create_task, (clock.keep(), watch_format(client)))
        metrics = PrometheusMeter()
        meter = metrics if settings.upcard_health_port else Meter()
        house = House(store, clock, meter=meter)
        connections = make_connections(settings, client, meter)
        if settings.upcard_health_port:
            self._health = Health(client, store, connections, metrics)
            await self._resources.enter_async_context(
                self._health.serve(settings.upcard_health_host, settings.upcard_health_port)
            )
        for connection in connections:
            chat = Chat(house, connection)
            self._chats.append(chat)
            self._resources.push_async_callback(connection.close)
            await connection.start(chat)
            self._duties += map(asyncio.create_task, (chat.run(), connection.watch()))
        sys.setswitchinterval(SWITCH_SECONDS)
        gc.freeze()  # Or each full collection would stop play to search the libraries.
        self._hold.release()
        platforms = ",".join(each.name for each in connections)
        log.info("Ready", extra={"platforms": platforms, "store": settings.which_store})
        ended, _ = await asyncio.wait(self._duties, return_when=asyncio.FIRST_COMPLETED)
        ended.pop().result()
        raise Failure("A connection ended for good. Start Upcard again.")

    async def _wind_down(self) -> None:
        """Finish the actions in flight, while the platforms and the store are still there."""
        if self._health:
            self._health.is_stopping = True
        await asyncio.gather(*(chat.drain() for chat in self._chats))
        for duty in self._duties:
            duty.cancel()
        await asyncio.gather(*self._duties, return_exceptions=True)


def _cancel_on_signal(task: asyncio.Task[None], resources: AsyncExitStack) -> None:
    loop = asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        # Not the loop's own add_signal_handler, which Windows lacks.
        former = signal.signal(number, lambda *_: loop.call_soon_threadsafe(task.cancel))
        resources.callback(signal.signal, number, former)
