"""The bot's processes, under a supervisor that starts each again when it dies."""

import asyncio
import sys
from contextlib import suppress
from signal import SIGCONT, SIGSTOP

from tests.program import UPCARD

_NOTICE_SECONDS = 0.2
"""Time enough for a process to act on a signal."""


async def upcard(command, environment, folder):
    """It gets no settings but these, so it can reach nothing but what they name."""
    return await asyncio.create_subprocess_exec(
        *UPCARD,
        command,
        env={"PYTHONPATH": ":".join(sys.path), "UPCARD_DATA_DIR": folder, **environment},
        cwd=folder,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )


class Supervised:
    def __init__(self, environment, folder):
        self.problems = []
        self.failed_redraws = []  # their lines in the log
        self._environment, self._folder = environment, folder
        self.is_ready = False
        self._supervising = asyncio.create_task(self._supervise())

    def kill(self):
        self.is_ready = False
        self._process.kill()

    async def end(self, signal, stall_seconds=0):
        """Sends the signal, and gives the process's exit status. Another is started as usual.

        With `stall_seconds`, the process stands still for that long once it has begun to stop.
        """
        process, self.is_ready = self._process, False
        process.send_signal(signal)
        if stall_seconds:
            await asyncio.sleep(_NOTICE_SECONDS)
            with suppress(ProcessLookupError):
                process.send_signal(SIGSTOP)
                await asyncio.sleep(stall_seconds)
                process.send_signal(SIGCONT)
        return await process.wait()

    async def stop(self):
        self._supervising.cancel()
        with suppress(ProcessLookupError):
            self.kill()
        await self._process.wait()

    async def _supervise(self):
        while True:
            self._process = await upcard("serve", self._environment, self._folder)
            lines = []
            async for line in self._process.stdout:
                lines.append(line.decode())
                if b"Ready" in line:
                    self.is_ready = True
                if b"a message's render" in line:
                    self.failed_redraws.append(lines[-1])
                if b"Traceback" in line:
                    self.problems.append(lines)
            await self._process.wait()
            # One that finds no store as it starts is meant to give up.
            if self.is_ready:
                self.problems.append([*lines, "It ended by itself."])
                self.is_ready = False
