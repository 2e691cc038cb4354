"""Files of balances in the shapes that other bots and spreadsheets write."""

import re
import threading
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import pytest

from adapters.redis.store import RedisStore
from core.chat.files.balances import lookup
from core.house.chips import transfers
from core.house.coaching import worker
from core.house.house import House
from tests.fakes.slack import Fault, Names
from tests.scenarios.conftest import on_discord, on_slack, platforms_only
from tests.scenarios.steps import balance

FILES = Path(__file__).parents[1] / "core/chat/files/balance_files"
PEOPLE = {f"{first}{str(first - 2) * 17}": f"p{first - 2}" for first in range(3, 8)}
"""The ids in those files, and the names that they get here."""
IMPORTS = {
    "accounting-zero.csv": ([1500, 0], ""),
    "balance-and-bank.csv": (
        [1500, 70],
        "“balance” and “bank”, added together.\nLeft out: “total_earned”.",
    ),
    "cash-bank.csv": ([1500, 70], "No column was left out."),
    "ids-with-point-zero.csv": ([1250, 70, 1234567], "1 wallet would dwarf the maximum bet"),
    "long-headers.csv": ([1500, 70], "Left out: “Discord Username”."),
    "nadeko.csv": ([1500, 70], "from “UserId”, and chips from “CurrencyAmount”."),
    "reais.csv": ([1500, 70], ""),
    "red-bank.json": ([1500, 70], ""),
    "snapshot.csv": ([1500, 70], "Left out: “rank”, “cash”, “bank” and “username”."),
    "total-row.csv": ([1250, 70, 1234567], "row 5, has no id and was left out"),
    "unbelievaboat-one-page.json": ([1500, 70], "one page of 3"),
    "unbelievaboat-web.json": ([1500, 70], "I read the list “balances”."),
}


@pytest.fixture
def platform(chat, request):
    return request.node.callspec.params["chat"]


@pytest.fixture
def id_of(chat, platform):
    if platform == "discord":
        return lambda name: chat.fake.directory.id("person", name)
    return (lambda name: Names.id("U", name)) if platform == "slack" else str


@pytest.fixture
def upload(chat, id_of):
    """Sends a file by its name or its text, with this chat's ids for the people in it."""

    async def upload(file, **where):
        text = (FILES / file).read_text() if file.endswith((".csv", ".json")) else file
        text = re.sub(r"\d{18}", lambda id_: PEOPLE.get(id_[0], id_[0]), text)
        text = re.sub(r"\bp\d+\b", lambda name: id_of(name[0]), text)
        return (await chat.type("you", "admin chips import", file=text.encode(), **where)).last

    return upload


@on_discord
@pytest.mark.parametrize("file", IMPORTS)
async def test_a_file_sets_the_wallets_that_it_means(chat, upload, file):
    chips, said = IMPORTS[file]
    question = await upload(file)
    assert said in question.text
    assert "unranked until their owners play" in question.text
    assert ("dwarf" in question.text) == (max(chips) > 50_000)
    await chat.click("you", question, "Import chips")
    assert [await balance(chat, f"p{n + 1}") for n in range(len(chips))] == chips


async def test_the_admin_picks_among_several_columns_in_any_process(chat, upload, house, redis):
    menu = await upload("experience.json")
    assert list(menu.choices) == ["“xp”", "“level”"]
    assert await balance(chat, "p1") == 1000

    house.transfers = House(RedisStore(redis), house.clock).transfers
    question = (await chat.click("you", menu, "“xp”")).last
    assert "chips from “xp”.\nLeft out: “username” and “level”." in question.text
    assert "already used" in (await chat.click("you", menu, "“level”")).text
    await chat.click("you", question, "Import chips")
    assert await balance(chat, "p1") == 1500
    assert await redis.keys("*:import:*") == []


@on_slack
async def test_a_file_too_large_to_keep_for_a_menu_is_refused(upload, monkeypatch):
    monkeypatch.setattr(transfers, "_MOST_PACKED_BYTES", 10)
    assert "Name that column chips" in (await upload("experience.json")).text


@on_discord
async def test_the_admins_language_settles_a_point(chat, upload):
    assert "“1.500” could be 1 or 1,500" in (await upload("german-thousands.csv")).text
    await chat.type("you", "admin settings language de")
    question = await upload("german-thousands.csv")
    await chat.click("you", question, next(iter(question.buttons)))
    await chat.type("you", "admin settings language en")
    assert await balance(chat, "p1") == 1500


@platforms_only
async def test_a_columns_name_stays_text(upload):
    question = await upload("id,chips,@everyone <!here> [a](https://b.c)\np1,5,x")
    assert "“@everyone <!here> [a](https://…”" in question.text.replace("\u200b", "")
    assert (question.pinged - {"p1"}, question.links) == (set(), [])


@on_discord
@pytest.mark.parametrize("file", ["ids-rounded-by-float.csv", "ids-rounded-by-javascript.csv"])
async def test_rounded_ids_are_refused(chat, upload, file):
    chat.fake.directory.names |= PEOPLE
    refusal = await upload(file)
    assert "nobody's here" in refusal.text
    assert "probably rounded" in refusal.text
    assert not refusal.buttons


@on_discord
async def test_a_float_is_found_out_though_it_left_most_ids_as_they_were(chat, upload):
    spared = {str(2**59 + 4096 * n): f"spared{n}" for n in range(3)}
    chat.fake.directory.names |= spared
    rows = "".join(f"{each},5\n" for each in spared)
    assert (await upload(rows)).buttons
    assert "probably rounded" in (await upload(rows + "311111111111111104,5")).text


@platforms_only
async def test_a_sample_of_the_ids_is_looked_up(chat, upload, platform):
    def rows(known, unknown):
        stranger = "91234567890123457{}" if platform == "discord" else "UNOBODY0{}"
        ids = [*(f"p{n}" for n in range(known)), *map(stranger.format, range(unknown))]
        return "".join(f"{each},5\n" for each in ids)

    assert "nobody's here" in (await upload(rows(1, 2))).text
    question = await upload(rows(2, 1))
    assert "1 of the 3 ids that I checked is nobody's" in question.text
    assert question.buttons

    requests = chat.fake.requests if platform == "discord" else chat.slack.requests
    requests.clear()
    assert "I checked" not in (await upload(rows(60, 0))).text
    # The others are for the names that a preview shows, or for the admin's rights.
    assert 10 <= requests["user"] + requests["users.info"] <= 20


@on_slack
async def test_a_deactivated_account_is_somebodys(chat, upload):
    chat.slack.deactivated.add("p1")
    assert "nobody's" not in (await upload("p1,5")).text


@platforms_only
@pytest.mark.parametrize("is_slow", [False, True])
async def test_a_look_up_that_fails_only_warns(chat, upload, platform, monkeypatch, is_slow):
    if is_slow:
        monkeypatch.setattr(lookup, "TIMEOUT_SECONDS", 0.02)
    if platform == "discord":
        chat.fake.faults.plan("delay" if is_slow else "error", "user", seconds=0.2)
    else:
        await chat.type("you", "balance")  # After this, only the admin's rights are looked up.
        chat.slack.faults.plan("users.info", Fault(), times=2)
        chat.slack.faults.plan("users.info", Fault(delay_before=0.2) if is_slow else Fault(503))
    question = await upload("p1,5")
    assert "could not check" in question.text
    await chat.click("you", question, "Import chips")
    assert await balance(chat, "p1") == 5


@on_discord
async def test_files_and_charts_do_not_wait_for_each_other(chat, upload, house, monkeypatch):
    monkeypatch.setattr(house.worker, "run", None)
    question = await upload("".join(f"p{n},{n if n < 12 else 'Infinity'}\n" for n in range(25)))
    assert (await chat.click("you", question, "Import chips")).last.files
    assert (await chat.type("you", "admin chips export")).last.files


@on_discord
async def test_reading_and_writing_sleep_only_while_a_solve_runs(chat, upload, house, monkeypatch):
    naps, solved = [], threading.Event()
    clock = SimpleNamespace(monotonic=count().__next__, sleep=naps.append)
    monkeypatch.setattr(worker, "time", clock)
    await chat.click("you", await upload("p1,5"), "Import chips")
    assert not naps

    solving = house.worker.run(lambda: solved.wait(10))
    await upload("p1,6")
    naps_while_reading = len(naps)
    await chat.type("you", "admin chips export")
    solved.set()
    await solving
    assert 0 < naps_while_reading < len(naps)
