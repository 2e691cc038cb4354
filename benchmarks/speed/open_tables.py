"""Changes of rules, a ban, a break and an erasure on a server with 1,000 open tables."""

import asyncio
import time
from collections import Counter
from contextlib import AsyncExitStack
from statistics import median

from benchmarks.speed.cases import (
    BAN,
    BREAK,
    FORGET,
    PRESET,
    RULES_FORM,
    SAVED,
    SEATED,
    SET,
    clicked,
    typed,
)
from benchmarks.speed.chats import Discord
from benchmarks.speed.crowd import open_tables
from benchmarks.speed.release import RELEASE, TODAY, released_source
from benchmarks.speed.report import ms
from benchmarks.speed.stage import staged
from benchmarks.speed.visits import SERVER, time_case
from tests.fakes.client import until

TABLES = 1000
RUNS = 3
MOST_SECONDS = 0.1
_QUIET_SECONDS = 0.25

OVERRIDE = typed("admin set max_bet {n} channel", SAVED)
CASES = {
    "me break": [*SEATED, BREAK],
    "me forget": [*SEATED, FORGET, clicked("Erase my data", "Your data is erased")],
    "ban": [*SEATED, BAN],
    "A rule set": [*SEATED, SET],
    "A form saved": RULES_FORM,
    "A rules file": [typed("admin import", SAVED, file="max_bet = {n}")],
    "A preset applied": PRESET,
    "A rule set, whose edge is not solved": [typed("admin set decks 3 channel", SAVED)],
    "An override removed": [OVERRIDE, RULES_FORM[0], clicked("Remove override", SAVED)],
    "All overrides removed": [
        OVERRIDE._replace(channel="elsewhere"),
        typed("admin rules server", "Edit the rules"),
        clicked("Remove all overrides", r"\A(?!.*Other channels).*Edit the rules"),
    ],
}


async def measure(report, size):
    async with AsyncExitStack() as stack:
        chats = [Discord(), Discord()]
        sources = TODAY, stack.enter_context(released_source())
        for chat, source in zip(chats, sources, strict=True):
            chat.server_of = lambda _: SERVER
            await stack.enter_async_context(staged(chat, source=source))
        today, _ = [await open_tables(chat, round(TABLES * size)) for chat in chats]
        runs = range(RUNS if size == 1 else 1)
        for name, steps in CASES.items():
            pairs = [[await _time(chat, steps) for chat in chats] for _ in runs]
            now, then = zip(*pairs, strict=True)
            figures = f"{ms(median(now))}, worst {ms(max(now))}; {RELEASE} {ms(median(then))}"
            report.target(name, figures, ms(MOST_SECONDS), max(now) <= MOST_SECONDS)
        await _until_all_show_a_change(report, chats[0], today)


async def _time(chat, steps):
    """Return the seconds to the answer, once the bot has stopped redrawing in a rush."""
    timing = await time_case(chat, steps)
    await until(lambda: time.monotonic() - chat.fake.last_heard > _QUIET_SECONDS, seconds=60)
    return timing.done


async def _until_all_show_a_change(report, chat, tables):
    started, edits = time.monotonic(), Counter()

    async def redrawn(table):
        while "Seats: 7 → 6" not in table.shown.text:
            await table.redrawn(seconds=300)
        edits[int(time.monotonic() - started)] += 1

    await asyncio.gather(
        time_case(chat, [typed("admin set seats 6", SAVED)]), *map(redrawn, tables)
    )
    figures = f"{time.monotonic() - started:.0f} s, at most {max(edits.values())} edits a second"
    name = f"All {len(tables):,} tables show a change after"
    report.target(name, figures, "half of Discord's 50", max(edits.values()) <= 25)
