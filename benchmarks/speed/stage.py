"""A bot in a process of its own, with a fake platform and a Redis to itself."""

import asyncio
import re
import sys
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.speed.chats import Discord, Slack
from benchmarks.speed.release import TODAY
from tests.fakes.redis import DURABLE, RedisServer
from tests.program import UPCARD

_NO_BUDGET = "from adapters.slack import edits; edits.UPDATES_PER_MINUTE = 10**6; "
SERVE_UNBUDGETED = (sys.executable, "-c", _NO_BUDGET + UPCARD[-1], "serve")
"""The bot without its own budget for Slack's edits, as the fake is without its limits."""


@dataclass
class Stage:
    chat: Discord | Slack
    redis: RedisServer
    bot: psutil.Process
    log: str = ""
    """What the bot logged after it was ready. It is read when the bot has stopped."""

    def cpu_seconds(self):
        """All the bot's threads, in the kernel too."""
        return sum(self.bot.cpu_times()[:2])

    def redis_cpu_seconds(self):
        used = self.redis.call("INFO", "cpu")
        return used["used_cpu_sys"] + used["used_cpu_user"]

    def megabytes(self):
        return self.bot.memory_info().rss / 1e6

    def peak_megabytes(self):
        """Only Linux tells."""
        status = Path(f"/proc/{self.bot.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


@asynccontextmanager
async def staged(chat, program=(*UPCARD, "serve"), source=TODAY, settings=()):
    """Leaving fails if the bot broke a rule of the platform or logged an exception."""
    async with AsyncExitStack() as stack:
        redis = stack.enter_context(RedisServer(**DURABLE))
        await stack.enter_async_context(chat.fake)
        # No token, proxy or .env of the developer's reaches the bot.
        own = {"PYTHONPATH": str(source), "REDIS_URL": redis.url, "UPCARD_BACKUP_DIR": "off"}
        process = await asyncio.create_subprocess_exec(
            *program,
            cwd=stack.enter_context(tempfile.TemporaryDirectory()),
            env=own | chat.environment() | dict(settings),
            stderr=asyncio.subprocess.PIPE,
        )
        stack.push_async_callback(_stop, process)
        await asyncio.wait_for(process.stderr.readuntil(b"Ready"), 60)
        reading = asyncio.create_task(process.stderr.read())
        stage = Stage(chat, redis, psutil.Process(process.pid))
        try:
            yield stage
        finally:
            await _stop(process)
            stage.log = (await reading).decode().partition("\n")[2]
            assert "Traceback" not in stage.log, stage.log[:5000]


async def _stop(process):
    if process.returncode is None:
        process.kill()
    await process.wait()
