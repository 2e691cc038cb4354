"""The simulator's long run, across many seeds. Usage: python -m benchmarks.faults --help"""

import gc
import os
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import ExitStack
from itertools import count

import click

from tests.fakes.redis import RedisServer
from tests.faults.simulator.run import Broken, Report, simulate

STORMS = 10


@click.command()
@click.option("--actions", default=1_000_000, help="Start no more seeds after this many.")
@click.option("--first-seed", default=0, help="With --actions 1, replays that seed alone.")
@click.option("--minutes", default=float("inf"), help="Or after this long.")
@click.option("--workers", default=os.cpu_count())
def main(actions, first_seed, minutes, workers):
    started, seeds = time.monotonic(), count(first_seed)
    total, failures = Report(Counter(), Counter(), Counter(), ""), 0
    with ExitStack() as stack:
        urls = [start_redis(stack) for _ in range(min(workers, actions))]
        pool = stack.enter_context(ProcessPoolExecutor(len(urls), initializer=prepare))
        running = {pool.submit(simulate, url, next(seeds), STORMS): url for url in urls}
        while running:
            run = next(as_completed(running))
            url = running.pop(run)
            try:
                for so_far, more in zip(total[:3], run.result(), strict=False):
                    so_far.update(more)
                print(f"{total.counts['actions']:,} actions so far", flush=True)
            except Broken as broken:
                failures += 1
                print(f"FAILED: {broken}", flush=True)
            total.counts["seeds"] += 1
            seconds = time.monotonic() - started
            if actions > max(1, total.counts["actions"]) and seconds < 60 * minutes:
                running[pool.submit(simulate, url, next(seeds), STORMS)] = url
    played = {name: n for name, n in total.counts.items() if name.startswith("tournament")}
    by_game = {name: n for name, n in total.counts.items() if name.startswith("rounds of")}
    show("In all", total.counts - Counter(played) - Counter(by_game))
    show("By game", by_game)
    show(f"{played.get('tournaments that reached: entries', 0):,} tournaments", played)
    show(f"{total.faults.total():,} faults", total.faults)
    show("Crashes", total.crashes)
    print(f"\n{failures} seeds failed, in {seconds:,.0f} s.")
    if total.untried:
        print(f"FAILED: there were no {', no '.join(total.untried)}.")
    sys.exit(bool(failures or total.untried))


def start_redis(stack):
    path = f"{stack.enter_context(tempfile.TemporaryDirectory())}/socket"
    stack.enter_context(RedisServer(appendonly="no", unixsocket=path))
    return f"unix://{path}"


def prepare():
    gc.freeze()
    gc.set_threshold(50_000)


def show(title, counts):
    print(f"\n{title}")
    for name, number in sorted(counts.items()):
        print(f"{number:>12,}  {name}")


if __name__ == "__main__":
    main()
