"""/healthz, /readyz and /metrics, for whatever supervises the process."""

import math
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from adapters.redis.client.connection import Client
from adapters.redis.client.executor import Executor
from adapters.redis.store import RedisStore
from bot.backups.daily import DailyBackups
from bot.errors import Failure
from bot.metrics import PrometheusMeter
from core.chat.platform import Connection
from core.house.store.errors import StoreUnavailable


class Health:
    def __init__(
        self,
        client: Client,
        store: RedisStore,
        connections: Sequence[Connection],
        meter: PrometheusMeter,
        backups: DailyBackups,
    ) -> None:
        self._executor = Executor(client)
        self._store = store
        self._connections = connections
        self._meter = meter
        self._backups = backups
        self.is_stopping = False

    @asynccontextmanager
    async def serve(self, host: str, port: int) -> AsyncIterator[None]:
        app = web.Application()
        app.router.add_get("/healthz", self._healthz)
        app.router.add_get("/readyz", self._readyz)
        app.router.add_get("/metrics", self._metrics)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await _listen(runner, host, port)
            yield
        finally:
            await runner.cleanup()

    async def _healthz(self, _: web.Request) -> web.Response:
        """Answer 200, even while the store or a platform is down, as a restart would not help."""
        return web.Response(text="ok\n")

    async def _readyz(self, _: web.Request) -> web.Response:
        if self.is_stopping:
            return web.Response(status=503, text="stopping\n")
        missing = [each.name for each in self._connections if not each.is_ready]
        try:
            await self._executor.probe()
        except StoreUnavailable:
            missing.append("redis")
        if missing:
            return web.Response(status=503, text=f"waiting for {', '.join(missing)}\n")
        return web.Response(text="ready\n")

    async def _metrics(self, _: web.Request) -> web.Response:
        for connection in self._connections:
            gauge = self._meter.open_tables.labels(connection.name)
            try:
                gauge.set(await self._store.count_open_tables(connection.name))
            except StoreUnavailable:
                gauge.set(math.nan)
        self._meter.backup_age.set(await self._backups.age_seconds())
        page = generate_latest(self._meter.registry)
        return web.Response(body=page, headers={"Content-Type": CONTENT_TYPE_LATEST})


async def _listen(runner: web.AppRunner, host: str, port: int) -> None:
    try:
        await web.TCPSite(runner, host, port).start()
    except (OSError, UnicodeError) as error:
        raise Failure(
            f"Cannot serve the health pages: {error}\n"
            "Change UPCARD_HEALTH_PORT or UPCARD_HEALTH_HOST."
        ) from None
