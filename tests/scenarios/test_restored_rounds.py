"""After a restore, no card that anyone may have seen since the backup is dealt for chips."""

import gzip
import time

import pytest

from adapters.redis.layout.codec import decode_state
from bot.commands.backup import back_up
from bot.commands.restore import restore
from tests.bot.stores import at
from tests.scenarios.steps import balance, deal
from tests.scenarios.tournaments import EIGHT, LOSS, WIN, begin, deal_to, final


@pytest.fixture
def clock(clock):
    """A restore sets its timers by the real time."""
    clock.now = time.time()
    return clock


@pytest.fixture
def go_back(redis_url, tmp_path, clock, wait):
    async def go_back():
        await back_up(at(redis_url), tmp_path / "saved")
        await restore(at(redis_url), tmp_path / "saved", overwrite=True)
        await wait(max(0, time.time() - clock.now))
        return gzip.decompress((tmp_path / "saved").read_bytes()).decode()

    return go_back


async def test_a_round_in_progress_gives_its_stakes_back(chat, cards, redis, go_back):
    cards.stack("8S TD 9D 8H 7C 8C 3S 2S")
    await deal(chat, "p1", "p2")
    await chat.type("p1", "play split")
    await chat.type("p3", "join 30")
    cards.stack(LOSS)
    await chat.type("p4", "solo 40")

    saved = await go_back()

    assert [await balance(chat, f"p{number}") for number in (1, 2, 3, 4)] == [1000] * 4
    assert "8♠" not in chat.table().text
    assert "bet returned" in (await chat.type("you", "admin ledger @p1")).text
    assert "no hand" in (await chat.type("p4", "solo stand")).text
    cards.stack(WIN)
    await chat.type("p4", "solo 40")
    for person in ("p1", "p2", "p3"):
        await chat.type(person, "bet 10")
    tables = [key async for key in redis.scan_iter("*:table:*")]
    shoes = [decode_state(await redis.hget(key, "state")).shoe for key in tables]
    assert [bool(shoe.order) for shoe in shoes] == [True, True]
    assert not [seed for shoe in shoes for seed in (shoe.seed, shoe.next_seed) if seed in saved]
    assert "wins 40" in (await chat.type("p4", "solo stand")).text


async def test_the_player_of_a_called_off_hand_is_told_once(chat, cards, go_back):
    cards.stack(LOSS)
    hand = (await chat.type("p1", "solo 40")).last

    await go_back()

    answer = await chat.click("p1", hand, "Stand")
    assert "your bet was called off and 40 chips went back to you" in answer.text
    assert "called off" not in (await chat.type("p1", "balance")).text


async def test_a_finals_hand_is_dealt_again_from_a_new_shoe(chat, cards, wait, go_back):
    await begin(chat, "p1", "p2")
    for person in ("p1", "p2"):
        await chat.type(person, "tournament play")
    await wait(2)
    cards.stack(deal_to("loss", "win"))
    for person, bet in (("p1", 300), ("p2", 50)):
        await chat.type(person, f"bet {bet}")
    assert "Q♠ 7♠" in final(chat).text

    cards.stack(deal_to("win", "loss"))
    await go_back()

    assert "Q♠ K♠" in final(chat).text
    for person in ("p1", "p2"):
        await chat.type(person, "play stand")
    for expected in ("hand 1 of 3", "@p1 wins 300", "@p2 loses 50"):
        assert expected in final(chat).text
    assert await balance(chat, "p1") == 900


async def test_so_is_a_qualifiers_and_its_old_buttons_play_no_unseen_card(chat, cards, go_back):
    await begin(chat, *EIGHT)
    cards.stack(LOSS)
    old = (await chat.type("p1", "tournament play 200")).last

    cards.stack(WIN)
    await go_back()

    assert "10♠ 10♥" in (await chat.click("p1", old, "Hit")).text
    assert "Your stack is 1,200, with 2 hands left" in (await chat.type("p1", "play stand")).text
