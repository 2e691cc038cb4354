"""A tournament of 500 entrants on the Discord fake, with its rate limits on.

uv run --group benchmarks python -m benchmarks.tournament

The bot is `upcard serve`, in a process of its own, with a Redis that syncs every write. All is in
real time but two waits, for which the deadline is brought forward in the store: that for the
reminder, and that for the entrants who never come. The finalists move faster than people do.

A slower final draws more posts. So a second tournament is played in virtual time, with no rate
limits and few who play the qualifier, and only its posts are counted.
"""

import asyncio
import gc
import re
import sys
import time
from collections import Counter
from dataclasses import replace

from adapters.redis.client.connection import connect
from adapters.redis.store import RedisStore
from benchmarks.speed import slow_final
from benchmarks.speed.chats import Discord
from benchmarks.speed.entrants import SERVER, Entrants
from benchmarks.speed.errands import ask
from benchmarks.speed.report import Report, ms, spread
from benchmarks.speed.stage import staged
from core.house.house import House
from core.house.model.place import Server
from core.house.model.tournament import REMINDER_SECONDS
from core.house.tournaments.phases import Transition
from core.house.tournaments.records import tournament_places
from tests.fakes.discord.rest import DEADLINE_SECONDS

ENTRANTS, HANDS, BUY_IN, PRIZE = 500, 10, 100, 1001
"""The pool does not divide evenly."""
MOST_POSTS = 30
"""The caps on pings and reposts allow 27, and one more for each finalist who is replaced."""
TERMS = f"hands:{HANDS} buy-in:{BUY_IN} prize:{PRIZE} in:{slow_final.NOTICE_SECONDS // 60}m"
OPEN = f"admin tournament open {TERMS}"


async def measure(report):
    chat = Discord(remember=None, rate_limits=True, id_digits=19)
    crowd = Entrants(chat, ENTRANTS, seed=0)
    server = Server("discord", chat.fake.directory.id("server", SERVER))
    async with staged(chat) as stage, connect(stage.redis.url) as redis:
        house = House(RedisStore(redis), time.time)
        await ask(chat, "you", OPEN, "lobby", SERVER)
        await timed(report, "Entries", crowd, crowd.enter())
        await bring_deadline_forward(house, server, REMINDER_SECONDS)
        await crowd.hear_reminder()
        await ask(chat, "you", "admin tournament start", "lobby", SERVER)
        await timed(report, "Qualifier", crowd, crowd.qualify())
        report.figure("  Entrants", listed(crowd.counts, "finished", "walked away", "never came"))
        await bring_deadline_forward(house, server, 0)
        finalists = await timed(report, "Final", crowd, crowd.play_final())
        await crowd.lobby.shows("🏆")
        while await tournament_places(house.context, server):  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        report_clicks(report, crowd)
        report_channel(report, chat.fake, crowd, finalists)
        await report_pool(report, house, server, chat.fake.directory, crowd)
        report.figure("The bot", f"{stage.cpu_seconds():.0f} s of CPU, {stage.megabytes():.0f} MB")
    await slow_final.measure(report, OPEN, crowd.people, MOST_POSTS)


async def timed(report, name, crowd, phase):
    started, before = time.monotonic(), len(crowd.clicks)
    result = await phase
    clicks, seconds = crowd.clicks[before:], time.monotonic() - started
    peak = max(Counter(int(each.sent_at - started) for each in clicks).values())
    report.figure(name, f"{len(clicks):,} clicks in {seconds:.0f} s, at most {peak} in a second")
    report.figure("  First answers", spread(first_answers(clicks)))
    return result


async def bring_deadline_forward(house, server, seconds_left):
    records = house.tournaments
    (tournament,) = await records.running(server)
    deadline = house.clock() + seconds_left
    await records.advance(tournament, lambda it, _: Transition(replace(it, deadline=deadline)))


def report_clicks(report, crowd):
    heard = [each for each in crowd.clicks if not each.is_refused]
    seconds, busy = first_answers(heard), crowd.counts["told to try again"]
    report.figure(
        "Clicks", f"{len(heard):,}, and {len(crowd.clicks) - len(heard)} on a gone button"
    )
    late = len(heard) - len(seconds)  # Discord takes no late answer.
    figures = f"{ms(max(seconds))}, and {late} not answered in time"
    report.target("Slowest first answer", figures, f"all within {DEADLINE_SECONDS} s", not late)
    report.figure("Until a private answer can be read", spread(crowd.waits))
    report.target("Refused for being busy", busy, "none", not busy)


def report_channel(report, fake, crowd, finalists):
    posts, requests = crowd.lobby.posts.values(), fake.requests
    figures = f"{len(posts)}, of which {sum(bool(each.pinged) for each in posts)} are pings"
    report.target("Posts", figures, f"at most {MOST_POSTS}", len(posts) <= MOST_POSTS)
    calls = dict.fromkeys(["tournament starts", "qualifier is on"], crowd.people)
    for words, called in (calls | {"in the final": finalists}).items():
        pinged = Counter(who for each in posts if words in each.text for who in each.pinged)
        figures = f"{len(pinged)} people, {pinged.total()} times"
        report.target(f'Pinged "{words}"', figures, "each once", pinged == Counter(called))
    report.figure("Channel requests", listed(requests, "post", "edit", "delete"))
    # A click's token can edit too, which costs no channel request.
    notices = (each.id for each in posts if "Blackjack tournament" in each.text)
    report.figure(
        "Edits of the tournament's message", sum(crowd.lobby.rewrites[it] for it in notices)
    )
    report.figure("429s", fake.refusals[429])


async def report_pool(report, house, server, directory, crowd):
    """What was paid is read from the wallets, and what was promised from the channel."""
    wallets = (await house.store.books.holdings(server)).wallets
    after_buy_in = (await house.context.config(server)).settings.starting_chips - BUY_IN
    gains = {each: wallets[directory.id("person", each)] - after_buy_in for each in crowd.people}
    refunded, no_shows = (
        sum(chips == BUY_IN for chips in gains.values()),
        crowd.counts["never came"],
    )
    report.target("Refunded", refunded, "all who never came", refunded == no_shows)
    paid = {who: chips for who, chips in gains.items() if chips not in (0, BUY_IN)}
    pool = (ENTRANTS - no_shows) * BUY_IN + PRIZE
    won = re.findall(r"(p\d+)\b.*wins ([\d,]+) chips", crowd.lobby.newest("🏆").text)
    announced = {who: int(chips.replace(",", "")) for who, chips in won}
    prizes = " + ".join(f"{chips:,}" for chips in sorted(paid.values(), reverse=True))
    is_exact = sum(paid.values()) == pool and paid == announced
    report.target(f"A pool of {pool:,}", f"{prizes} paid", "exactly, and as announced", is_exact)
    found = (await house.audit.check(server)).discrepancies
    report.target("Audit", found or "clean", "clean", not found)


def first_answers(clicks):
    return [each.seconds_to_answer for each in clicks if each.response]


def listed(counts, *names):
    return ", ".join(f"{counts[name]:,} {name}" for name in names)


if __name__ == "__main__":
    gc.set_threshold(0)  # The fake is in this process, whose pauses would pass for the bot's.
    asyncio.run(measure(report := Report()))
    sys.exit(report.has_misses)
