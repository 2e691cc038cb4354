"""A year of a server whose admin sets it up on the first day, and then stays away.

Two processes fire the timers side by side, and one of them is replaced after every outage. The
test keeps its own account of what should have happened, by Berlin's clocks.
"""

import asyncio
import re
from collections import Counter
from datetime import date, datetime, time, timedelta
from itertools import cycle
from zoneinfo import ZoneInfo

import pytest

from adapters.redis.store import RedisStore
from bot.commands.backup import back_up
from core.chat.chat import Chat
from core.house.house import House
from core.house.store import stored
from tests.bot.stores import at, contents, load_exactly
from tests.scenarios.roles import with_roles
from tests.scenarios.steps import confirm
from tests.scenarios.tournaments import WIN, deal_to

FIRST_DAY = date(2027, 1, 15)
PEOPLE = "p1", "p2", "p3", "p4"
FRIDAY, START = 4, time(20)
BUY_IN, HOUSE_PRIZE, SEASON_PRIZE, RENT = 100, 1000, 500, 200


def moment(day, clock):
    return datetime.combine(day, clock, ZoneInfo("Europe/Berlin")).timestamp()


def between(first, last):
    return tuple(
        moment(each.date(), each.time()) for each in map(datetime.fromisoformat, (first, last))
    )


OUTAGES = (
    between("2027-02-05 19:40", "2027-02-05 20:30"),  # The tournament starts late.
    between("2027-02-19 19:00", "2027-02-19 23:00"),  # The tournament is missed.
    between("2027-02-28 22:00", "2027-03-02 09:00"),  # The season ends late.
    between("2027-07-25 08:00", "2027-09-04 08:00"),  # Two turns of the month, and six Fridays.
    between("2027-10-31 01:00", "2027-10-31 04:00"),  # The clocks go back meanwhile.
)
FRIDAYS_WITH_THREE = date(2027, 3, 12), date(2027, 11, 5)
FRIDAYS_WITH_NOBODY = date(2027, 5, 7), date(2027, 5, 14), date(2027, 12, 24), date(2027, 12, 31)
MONTH_WITH_THREE = 6


class Year:
    def __init__(self, chat, house, redis, clock, cards):
        self.chat, self.house, self.clock, self.cards = chat, house, clock, cards
        self.first = chat.chats[0]
        self.platform = self.first._platform
        self.new_process = lambda: House(RedisStore(redis), clock, cards)
        self.restart()
        self.turns = cycle(PEOPLE)
        self.renters = cycle(("p1", "p2", "p2", "p3"))
        self.expected = Counter()  # Chips, by person and the ledger's reason.
        self.tournaments, self.seasons = [], []
        self.champions = {}  # By the kind of contest.
        self.leader, self.players = None, 0  # Of the running season.
        self.season_ends_at = moment(date(2027, 2, 1), time())
        self.rented_until = {}
        self.names = {}  # By the platform's id.

    def restart(self):
        self.other_house = self.new_process()
        self.second = Chat(self.other_house, self.platform)

    async def set_up(self):
        has_roles = self.platform.has_roles
        self.guild = has_roles and with_roles(self.chat, "vip", "champion")
        for line in (
            "settings timezone Europe/Berlin",
            "settings starting_chips 20k",
            "settings season_length monthly",
            f"settings season_prize {SEASON_PRIZE}",
            "settings announce_channel #lobby",
            *["settings champion_role @&champion"] * has_roles,
            f"shop add Regular price:{RENT} days:30" + " role:@&vip" * has_roles,
            f"tournament open hands:3 buy-in:{BUY_IN} prize:{HOUSE_PRIZE} at:20:00 repeat:weekly",
        ):
            answer = await self.chat.type("you", f"admin {line}")
            assert re.search("Settings saved|is now in|is open", answer.text), answer.text
        (self.server,) = [each.server for each in await self.house.audit.run()]
        self.admin_acts = await self.logged(is_automatic=False)

    async def logged(self, *, is_automatic):
        log = await self.house.context.read(self.server, stored.ADMIN_LOG.of())
        return Counter(each.act for each in log if each.is_automatic == is_automatic)

    async def go_to(self, when):
        """Let time pass, through any outage. Return False if the bot is down at that time."""
        for _, end in OUTAGES:
            if self.clock.now < end <= when:
                self.clock.now = end
                self.restart()
                self.house.outages.note_downtime(self.platform.name)
                await self.fire_timers()
        if when < self.clock.now or any(first <= when < last for first, last in OUTAGES):
            return False
        self.clock.now = when
        await self.fire_timers()
        return True

    async def fire_timers(self):
        await asyncio.gather(self.first.scheduler.sweep(), self.second.scheduler.sweep())
        await self.settle()
        if self.season_ends_at <= self.clock.now:
            self.expect_season_end()
        await self.check()

    async def settle(self):
        for each in (self.house, self.first, self.other_house, self.second) * 2:
            await each.settled()

    async def live(self, day):
        await self.go_to(moment(day, time()))
        if day.day == 20 and await self.go_to(moment(day, time(11))):
            await self.play_solo(PEOPLE[:3] if day.month == MONTH_WITH_THREE else PEOPLE)
        if day.toordinal() % 12 == 0 and await self.go_to(moment(day, time(12))):
            await self.rent(next(self.renters))
        if day.weekday() == FRIDAY and await self.go_to(moment(day, time(18))):
            await self.hold_tournament(day)

    async def play_solo(self, people):
        """All win a hand, and the month's leader wins the most."""
        self.leader, self.players = people[len(self.seasons) % len(people)], len(people)
        for person in people:
            self.cards.stack(WIN)
            await self.chat.type(person, f"solo {50 if person == self.leader else 10}")
            await self.chat.type(person, "play stand")

    def expect_season_end(self):
        self.seasons.append((self.clock.now, self.leader))
        if self.players >= 4:
            self.champions["season"] = self.leader
            self.expected[self.leader, "season prize"] += 2 * SEASON_PRIZE
        today = datetime.fromtimestamp(self.clock.now, ZoneInfo("Europe/Berlin")).date()
        self.season_ends_at = moment((today.replace(day=1) + timedelta(32)).replace(day=1), time())
        self.leader, self.players = None, 0

    async def rent(self, person):
        await confirm(self.chat, person, "shop buy Regular")
        since = max(self.rented_until.get(person, 0), self.clock.now)
        self.rented_until[person] = since + 30 * 86_400
        self.expected[person, "purchase"] -= RENT

    async def hold_tournament(self, day):
        people = () if day in FRIDAYS_WITH_NOBODY else PEOPLE[: 4 - (day in FRIDAYS_WITH_THREE)]
        start = moment(day, START)
        assert (await self.tournament()).deadline == start
        for person in people:
            assert "You are in" in (await self.chat.type(person, "tournament join")).text
        self.names |= zip((await self.tournament()).entrants, people, strict=True)
        posts = len(self.chat.messages()) - 1  # The entry message is posted again.
        if await self.go_to(start - 300):
            first_lines = [each.text.split("\n")[0] for each in self.chat.messages()[posts:]]
            assert re.findall(r"p\d", " ".join(first_lines)) == list(people)  # Reminded once.
        if not await self.go_to(start):
            back_at = next(last for first, last in OUTAGES if first <= start < last)
            await self.go_to(back_at)
            if back_at > start + 3600:
                return
            await self.go_to(back_at + 600)
        if people:
            await self.play_final(people)

    async def play_final(self, people):
        """All win each hand, so the largest bettor wins, and the second largest comes second."""
        winner = next(each for each in self.turns if each in people)
        second = people[people.index(winner) - 1]
        self.cards.stack(deal_to(*["win"] * len(people)) * 3)
        for person in people:
            await self.chat.type(person, "tournament play")
        await self.go_to(self.clock.now + 3)
        for hand in range(3):
            for person in people:
                bet = {winner: 30, second: 20}.get(person, 10)
                await self.chat.type(person, f"bet {bet}")
            for person in people[hand:] + people[:hand]:
                await self.chat.type(person, "play stand")
        self.tournaments.append(winner)
        if len(people) < 4:
            self.expected[winner, "tournament prize"] += BUY_IN * len(people)
        else:
            self.champions["tournament"], pool = winner, 4 * BUY_IN + HOUSE_PRIZE
            self.expected[winner, "tournament prize"] += pool * 70 // 100
            self.expected[second, "tournament prize"] += pool * 30 // 100
        await self.go_to(self.clock.now + 10)

    async def tournament(self):
        (only,) = await self.house.tournaments.running(self.server)
        return only

    async def check(self):
        if self.guild:
            renting = {who for who, until in self.rented_until.items() if until > self.clock.now}
            assert self.guild.holders("vip") == renting
            assert self.guild.holders("champion") == set(self.champions.values())


@pytest.mark.parametrize(
    ("chat", "days"), [("discord", 365), ("slack", 48), ("terminal", 48)], indirect=["chat"]
)
async def test_a_server_runs_itself(
    chat, house, redis, redis_url, clock, cards, days, monkeypatch, tmp_path
):
    monkeypatch.setattr("core.chat.dispatch.rate_limit.BURST", 10_000)  # It keeps real time.
    year = Year(chat, house, redis, clock, cards)
    await year.set_up()
    for day in range(days):
        await year.live(FIRST_DAY + timedelta(day))

    names = year.names
    honours = (await house.context.read(year.server, stored.CHAMPIONS.of()))[::-1]
    won = [(each, names[each.titles[0].holders[0]] if each.titles else None) for each in honours]
    assert [who for each, who in won if not each.season] == year.tournaments
    assert [(each.time, who) for each, who in won if each.season] == year.seasons
    is_whole_year = days == 365
    assert (len(year.tournaments), len(year.seasons)) == ((42, 11) if is_whole_year else (6, 2))

    paid = Counter()
    for person, name in names.items():
        for line in await house.wallets.ledger(year.server, person):
            if line.movement.reason in ("tournament prize", "season prize", "purchase"):
                paid[name, line.movement.reason] += line.movement.net
    assert paid == year.expected

    posts = "\n".join(each.text for each in chat.messages())
    assert posts.count("wins the tournament") == len(year.tournaments)
    played = [str(number) for number, (_, leader) in enumerate(year.seasons, start=1) if leader]
    assert re.findall(r"Season (\d+) is over", posts) == played
    assert await year.logged(is_automatic=False) == year.admin_acts
    assert await year.logged(is_automatic=True) == {
        "season end": len(year.seasons),
        "tournament missed": 1 + is_whole_year,
    }

    await back_up(at(redis_url), tmp_path / "saved")
    before = await contents(redis)
    await redis.flushall()
    await load_exactly(redis_url, tmp_path / "saved")
    assert await contents(redis) == before
