"""Runs the daily backup in a child process, so that it does not slow or swell the bot's process."""

import asyncio
import pickle
import sys
from contextlib import suppress
from pathlib import Path

from bot.backups.saving import save_in_folder
from bot.errors import Failure
from bot.settings import Settings
from bot.signals import on_stop_signal
from bot.wiring import redis_to_copy

TIMEOUT_HOURS = 3
_STOP_SECONDS = 5


async def back_up_in_child(settings: Settings, now: float) -> Path:
    """Make a daily backup in a child process. Return the file's path, or raise `Failure`.

    The settings are piped to the child, since `.env` may have been edited since the bot started.
    """
    pipe = asyncio.subprocess.PIPE
    # With -P, no folder named `bot` or `core` in the current one is taken for Upcard's.
    command = sys.executable, "-P", "-m", __name__
    child = await asyncio.create_subprocess_exec(
        *command, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
    )
    try:
        async with asyncio.timeout(TIMEOUT_HOURS * 3600):
            outcome, errors = await child.communicate(pickle.dumps((settings, now)))
    except TimeoutError:
        raise Failure(f"The backup did not finish in {TIMEOUT_HOURS} hours.") from None
    finally:
        await _stop(child)
    if not outcome:
        last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise Failure(f"The backup's process ended with the code {child.returncode}. {last_line}")
    if isinstance(path := pickle.loads(outcome), Path):
        return path
    raise Failure(path)


async def _stop(child: asyncio.subprocess.Process) -> None:
    """Stop the child: by SIGTERM first, so that it can delete its draft and end its pause."""
    for send_signal in (child.terminate, child.kill):
        with suppress(ProcessLookupError, TimeoutError):
            send_signal()
            await asyncio.wait_for(child.wait(), _STOP_SECONDS)


async def _back_up(settings: Settings, now: float) -> Path | str:
    """Make the backup, in the child. Return the new file's path, or an error message."""
    try:
        with on_stop_signal():
            async with redis_to_copy(settings) as client:
                return await save_in_folder(client, settings, "daily", now)
    except Failure as failure:
        return failure.message
    except asyncio.CancelledError:
        return "The backup was interrupted."


if __name__ == "__main__":
    sys.stdout.buffer.write(pickle.dumps(asyncio.run(_back_up(*pickle.load(sys.stdin.buffer)))))
