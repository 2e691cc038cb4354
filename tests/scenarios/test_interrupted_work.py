"""Long work finishes by itself after a stop at any commit, and is called done only when it is."""

import re
import threading
from contextlib import contextmanager, suppress
from decimal import Decimal
from itertools import count

import pytest

from adapters.redis.layout.keys import keys_of
from core.house.chips import reset
from core.house.model.place import Place, Server
from core.house.model.refusals import Busy, JobUnfinished
from core.house.model.timers import JOB_KIND
from core.house.scheduling.jobs import MOST_FAILURES
from core.house.store import queues, stored
from core.house.store.errors import StoreUnavailable
from core.house.store.request import Request
from tests.bot.stores import contents
from tests.scenarios.conftest import in_terminal, on_discord, platforms_only
from tests.scenarios.steps import balance, confirm
from tests.scenarios.tournaments import WIN, enter

HOME = Server("terminal", "home")
PEOPLE = [f"p{number}" for number in range(1, 7)]
UNFINISHED = "not done yet"


@pytest.fixture
def stop_after(house, redis, monkeypatch):
    """Lets so many more commits through. The store is then away until the block ends."""

    @contextmanager
    def stop_after(commits):
        commit, made = house.store.commit, count()

        async def commit_or_fail(*arguments):
            if next(made) >= commits:
                for lock in await redis.keys("*:lock:*"):  # Its expiry is in real time.
                    await redis.pexpire(lock, 1, xx=True)
                raise StoreUnavailable
            return await commit(*arguments)

        with monkeypatch.context() as patch:
            patch.setattr(house.store, "commit", commit_or_fail)
            yield

    return stop_after


@pytest.fixture
def restart(house, wait):
    """Nobody asks again. Only the timers fire."""

    async def restart():
        for _ in range(3):
            await wait(5)
            await house.settled()

    return restart


@pytest.fixture
async def busy(chat, house, cards, monkeypatch):
    """Six rich people: one has won, one has a hand here, one a solo hand, and two have entered."""
    monkeypatch.setattr(reset, "_WALLETS_AT_ONCE", 2)
    for person in PEOPLE:
        await chat.type("you", f"admin chips set @{person} 5000")
    cards.stack(WIN + " TS 9D 6H 8C")
    for line in "bet 100", "stand", "leave":
        await chat.type("p1", line)
    await chat.type("p2", "bet 100")
    cards.stack("TS 9D 6H 8C")
    await chat.type("p3", "solo 100")
    await house.settled()


async def logged(chat):
    return (await chat.type("you", "admin log")).text


async def wallets(house):
    held = await house.store.books.holdings(HOME)
    return set(held.wallets.values()), held.staked


@in_terminal
@pytest.mark.usefixtures("busy")
@pytest.mark.parametrize("commits", range(1, 9))
async def test_a_reset(chat, house, stop_after, restart, commits):
    await enter(chat, "p4", "p5")
    with stop_after(commits):
        answer = await confirm(chat, "you", "admin chips reset")
    assert UNFINISHED in answer.text
    assert "chips reset" not in await logged(chat)
    for line in "give @p1 900", "bet 50", "solo 50", "daily", "admin chips grant @p6 5":
        assert "being reset" in (await chat.type("you", line)).text

    await restart()
    assert await wallets(house) == ({1000}, {})
    assert (await logged(chat)).count("chips reset") == 1
    assert "Nobody" in (await chat.type("p1", "leaderboard week")).text
    assert "You gave" in (await chat.type("p6", "give @p1 900")).text


@in_terminal
@pytest.mark.usefixtures("busy")
@pytest.mark.parametrize("commits", range(1, 9))
async def test_a_seasons_end_with_a_reset(chat, house, stop_after, restart, commits):
    def announcements():
        return [each.text for each in chat.messages() if "Season 1 is over" in each.text]

    question = (await chat.type("you", "admin season end reset")).last
    with stop_after(commits):
        assert UNFINISHED in (await chat.click("you", question, "End it, and reset all")).text
    assert (announcements(), "chips reset" in await logged(chat)) == ([], False)

    await restart()
    assert await wallets(house) == ({1000}, {})
    (told,) = announcements()
    assert "Largest net winner: @p1" in told
    assert "Season 2 begins now, and every wallet starts over" in told
    assert "ended already" in (await chat.click("you", question, "End it, and reset all")).text
    assert (await chat.type("p1", "leaderboard champions")).text.count("Largest net winner") == 1


@platforms_only
async def test_a_seasons_end_is_announced_once_by_whoever_finishes_it(chat, stop_after, restart):
    with stop_after(1):
        await confirm(chat, "you", "admin season end")
    assert chat.messages() == []
    await restart()
    await restart()
    (told,) = chat.messages()
    assert "Season 2 begins now." in told.text


@in_terminal
@pytest.mark.usefixtures("busy")
@pytest.mark.parametrize("commits", range(1, 5))
@pytest.mark.parametrize(
    ("asker", "line", "refusal"),
    [("you", "admin ban @p2", "banned you"), ("p2", "me break 1h", "on a break")],
)
async def test_a_ban_or_a_break_holds_from_its_first_commit(
    chat, house, cards, stop_after, restart, commits, asker, line, refusal
):
    cards.stack("TS 9D 6H 8C")
    await chat.type("p2", "solo 100")
    await enter(chat, "p2", "p5")
    with stop_after(commits):
        assert UNFINISHED in (await chat.type(asker, line)).text
    assert refusal in (await chat.type("p2", "join 10", channel="den")).text
    if commits == 1:
        assert refusal in (await chat.type("p2", "double")).text

    await restart()
    assert (await house.context.person(HOME, "p2"))[1:3] == (4800, 0)


@in_terminal
@pytest.mark.usefixtures("busy")
async def test_a_ban_that_is_lifted_before_its_job_runs_takes_no_seat(chat, stop_after, restart):
    with stop_after(1):
        await chat.type("you", "admin ban @p2")
    await chat.type("you", "admin unban @p2")
    await restart()
    assert "@p2 to act" in chat.table().text


@in_terminal
@pytest.mark.usefixtures("busy")
@pytest.mark.parametrize("commits", range(1, 5))
async def test_an_erasure(chat, redis, stop_after, restart, commits):
    await chat.type("p3", "give @p4 5")
    await enter(chat, "p3", "p5")
    with stop_after(commits):
        assert UNFINISHED in (await confirm(chat, "p3", "me forget")).text

    await restart()
    assert not re.search(r"\bp3\b", str(await contents(redis)))
    assert await redis.keys("*:erased")


@in_terminal
async def test_an_erasure_waits_for_a_hand_that_was_dealt_after_it_began(
    chat, house, cards, stop_after, restart
):
    with stop_after(1):
        await confirm(chat, "p1", "me forget")
    cards.stack(WIN)
    await chat.type("p1", "bet 100")
    await restart()
    await chat.type("p1", "stand")
    assert "@p1 wins 100" in chat.table().text
    await restart()
    assert (await house.context.person(HOME, "p1")).is_forgotten


@in_terminal
async def test_a_round_is_graded_though_its_process_died_before_the_solve(
    chat, house, cards, restart
):
    cards.stack(WIN)
    await chat.type("p1", "bet 100")
    house.context.feed.subscribe(JOB_KIND, lambda *_: None)
    await chat.type("p1", "stand")
    house.context.feed.subscribe(JOB_KIND, house.jobs.background.start)
    assert "decisions" not in await house.context.read(HOME, stored.TALLIES.of("p1"))
    await restart()
    assert (await house.context.read(HOME, stored.TALLIES.of("p1")))["decisions"] == 1


@in_terminal
async def test_a_solver_that_is_full_refuses_nobodys_statistics(chat, house, cards):
    release = threading.Event()
    held = [house.worker.run(release.wait, "p1") for _ in range(4)]
    try:
        cards.stack(WIN)
        await chat.type("p1", "solo 100")
        await chat.type("p1", "solo stand")
        assert "Nobody" in (await chat.type("p2", "leaderboard accuracy")).text
    finally:
        release.set()
        for each in held:
            await each


@in_terminal
@pytest.mark.usefixtures("busy")
@pytest.mark.parametrize("line", ["admin chips reset", "admin season end"])
async def test_nothing_overtakes_a_seasons_end(chat, stop_after, restart, line):
    with stop_after(1):
        await confirm(chat, "you", "admin season end")
    assert "try again in a moment" in (await confirm(chat, "you", line)).text
    await restart()
    assert "Largest net winner: @p1" in (await chat.type("p1", "leaderboard champions")).text


@in_terminal
async def test_a_season_does_not_end_during_a_reset(chat, stop_after):
    with stop_after(1):
        await confirm(chat, "you", "admin chips reset")
    assert "being reset" in (await confirm(chat, "you", "admin season end")).text


@in_terminal
@pytest.mark.usefixtures("busy")
async def test_no_title_names_someone_who_is_erased_as_the_season_ends(
    chat, house, redis, restart, monkeypatch
):
    async def erase_after_reading(*arguments):
        titles = await read_titles(*arguments)
        with suppress(JobUnfinished):
            await house.erasures.forget(Request("forget", Place(HOME, "lobby"), "p1"))
        return titles

    read_titles = house.seasons._honours
    monkeypatch.setattr(house.seasons, "_honours", erase_after_reading)
    await confirm(chat, "you", "admin season end")
    await restart()
    assert (await house.context.person(HOME, "p1")).is_forgotten
    assert "p1" not in str(await house.context.read(HOME, stored.CHAMPIONS.of()))


@on_discord
@pytest.mark.parametrize("is_clicked", [False, True])
async def test_a_bet_is_not_dealt_once_its_owners_break_is_stored(
    chat, cards, stop_after, restart, is_clicked
):
    for person in "p1", "p2":
        await chat.type(person, "join")
    await chat.type("p2", "bet 500")
    with stop_after(1):
        await chat.type("p2", "me break 1h")
    cards.stack("TS 9D 6H 8C")
    await (chat.press("p1", "Bet 100") if is_clicked else chat.type("p1", "bet 100"))
    await restart()
    assert await balance(chat, "p2") == 1000
    assert "@p2" not in chat.table().text


@in_terminal
async def test_a_ban_that_is_repeated_takes_the_seat(chat, house, redis, stop_after):
    await enter(chat, "p2", "p5")
    with stop_after(1):
        await chat.type("you", "admin ban @p2")
    await redis.delete(*await redis.keys("*:job:removal*"))
    await chat.type("you", "admin ban @p2")
    assert await house.tournaments.entered_by(HOME, "p2") == []


@pytest.fixture
def keep_failing(house, wait, monkeypatch):
    async def keep_failing(tries):
        with monkeypatch.context() as patch:
            patch.setattr(queues.RetryBudget, "pause", give_up)
            for _ in range(tries):
                await wait(5)
                await house.settled()

    async def give_up(_):
        raise Busy

    return keep_failing


@in_terminal
async def test_a_reset_that_is_stuck_is_dropped(chat, redis, stop_after, keep_failing, caplog):
    await enter(chat, "p4", "p5")
    with stop_after(1):
        await confirm(chat, "you", "admin chips reset")
    balances = keys_of(HOME).balances
    pool = next(each for each in await redis.hkeys(balances) if each.startswith("table:"))
    await redis.hincrby(balances, pool, -1)

    await keep_failing(MOST_FAILURES)
    assert "being reset" in (await chat.type("p1", "give @p2 5")).text
    await keep_failing(1)
    assert "You gave" in (await chat.type("p1", "give @p2 5")).text
    *_, failed, dropped = caplog.records
    assert (failed.job, failed.cause, dropped.job) == ("reset", "Conflict('overdraft')", "reset")
    await redis.hincrby(balances, pool, 1)


@in_terminal
async def test_an_import_that_is_stuck_is_dropped_with_its_rows(
    chat, house, redis, stop_after, keep_failing, caplog
):
    request, rows_key = Request("import", Place(HOME, "lobby"), "you"), stored.RUNNING_IMPORT.of()
    plan = await house.transfers.plan(HOME, {"p3": Decimal(77)})
    token = await house.transfers.hold(request, plan)
    with stop_after(1):
        await house.transfers.begin(request, token, await house.transfers.pending(request, token))
        await house.settled()
    await redis.hset(keys_of(HOME).declared(rows_key), "json", "{broken")

    await keep_failing(MOST_FAILURES + 1)
    assert "You gave" in (await chat.type("p1", "give @p2 5")).text
    assert await house.context.read(HOME, rows_key) is None
    assert "a stored importing is damaged" in caplog.text
    caplog.clear()
