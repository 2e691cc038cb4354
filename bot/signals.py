"""Handles Ctrl-C, SIGTERM and a closed terminal (SIGHUP) with a callback on the event loop."""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def on_stop_signal(act: Callable[[], object] | None = None) -> Iterator[None]:
    """During the block, a stop signal calls `act`, or by default cancels the current task."""
    loop, task = asyncio.get_running_loop(), asyncio.current_task()
    assert task

    def handle(*_: object) -> None:
        loop.call_soon_threadsafe(act or task.cancel)

    with ExitStack() as handlers:
        # Not through the loop's own add_signal_handler, which Windows lacks.
        for number in filter(_is_stop_signal, signal.Signals):
            handlers.callback(signal.signal, number, signal.signal(number, handle))
        yield


def _is_stop_signal(number: signal.Signals) -> bool:
    if threading.current_thread() is not threading.main_thread():
        return False  # Python gives signals to the main thread alone.
    if number.name == "SIGHUP":
        return signal.getsignal(number) != signal.SIG_IGN  # As under `nohup`.
    return number.name in ("SIGINT", "SIGTERM")
