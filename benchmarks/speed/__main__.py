import asyncio
import os
import platform
import time

import click
import psutil

from benchmarks.speed import (
    backup,
    calls,
    commands,
    cost,
    engine,
    flow,
    memory,
    neighbours,
    open_tables,
    overload,
    parsers,
    scale,
    slack_limits,
    storage,
    training,
)
from benchmarks.speed.report import Report

PARTS = {
    "flow": flow,
    "cost": cost,
    "calls": calls,
    "scale": scale,
    "overload": overload,
    "memory": memory,
    "neighbours": neighbours,
    "parsers": parsers,
    "slack-limits": slack_limits,
    "open-tables": open_tables,
    "commands": commands,
    "training": training,
    "storage": storage,
    "backup": backup,
    "engine": engine,
}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--quick", is_flag=True, help="A tenth of the size, for rough figures.")
def main(parts, quick):
    """Measure Upcard against its targets, and exit with 1 if any is missed."""
    report = Report()
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, appendfsync always")
    for name in parts or PARTS:
        print(f"\n{name}: {PARTS[name].__doc__.splitlines()[0]}")
        started = time.monotonic()
        try:
            asyncio.run(PARTS[name].measure(report, size=0.1 if quick else 1))
        except* (TimeoutError, AssertionError) as failures:
            reason = repr(failures.exceptions[0])[:200]
            report.target("Broken off", reason, "the bot keeps up", is_met=False)
        print(f"  ({time.monotonic() - started:.0f} s, load average {psutil.getloadavg()[0]:.1f})")
    raise SystemExit(report.has_misses)


main()
