"""The message ends up matching the store, whichever process dies or is overtaken."""

import asyncio
from unittest.mock import AsyncMock

import pytest

from core.chat.platform import ChannelClosed, Undelivered
from core.house.model.place import TableRef
from core.house.model.posted import LANDING_SECONDS, REFRESH_SECONDS
from core.house.store.errors import ServerPaused
from tests.faults.small_world import PLACE

pytestmark = pytest.mark.usefixtures("usual_clock")


@pytest.mark.parametrize("failure", [asyncio.CancelledError, Undelivered], ids=["crash", "timeout"])
async def test_an_old_draw_that_lands_late_is_drawn_over(world, failure):
    in_the_air = []

    async def send_and_fail(effect):
        in_the_air.append(effect)
        raise failure

    await world.type("p1", "join")
    await world.type("p2", "balance")  # Or a welcome would answer the click.
    world.voices[0].instead["replace"] = send_and_fail
    await asyncio.wait([asyncio.create_task(world.press("p2", "join"))])
    await world.press("p3", "join", at=1)
    await world.settle()
    in_the_air.pop()()
    assert not await world.matches_store()
    await world.wait(LANDING_SECONDS)
    assert await world.matches_store()


async def test_a_summary_that_an_old_draw_has_covered_is_deleted(world, cards):
    async def land_after_the_next_sitting_has_begun(effect):
        await world.type("you", "admin close", at=1)
        await world.type("p3", "join", at=1)
        return effect()

    cards.stack("AS 9D KH 7C")
    await world.type("p1", "bet 10")
    world.voices[0].instead["replace"] = land_after_the_next_sitting_has_begun
    await world.press("p2", "join")
    await world.settle()
    assert [post.id for post in world.channel.tables()] == [(await world.table()).posted.message_id]


async def test_so_is_one_whose_table_opens_while_its_repair_waits_for_a_turn(world, cards):
    async def land_after_the_summary(effect):
        await world.type("you", "admin close", at=1)
        return effect()

    async def open_meanwhile(*_):
        await world.type("p3", "join", at=1)
        await asyncio.sleep(0.02)

    cards.stack("AS 9D KH 7C")
    await world.type("p1", "bet 10")
    world.voices[0].instead["replace"] = land_after_the_summary
    world.voices[0].pace = open_meanwhile
    await world.press("p2", "join")
    await world.settle()
    assert [post.id for post in world.channel.tables()] == [(await world.table()).posted.message_id]


async def test_of_two_draws_that_claim_the_same_ping_one_wins(world):
    await world.type("p1", "join")
    old = (await world.table()).posted
    claims = [
        await house.live_tables.swap_posted(TableRef(PLACE).timer, old, old._replace(ping_for="x"))
        for house in world.houses[:2]
    ]
    assert claims == [True, False]


async def test_a_failed_redraw_is_tried_again(world):
    await world.type("p1", "join")
    world.voices[0].instead["edit"] = AsyncMock(side_effect=Undelivered)
    await world.type("p2", "join")
    assert not await world.matches_store()
    await world.wait(REFRESH_SECONDS)
    assert await world.matches_store()


async def test_with_no_fault_nothing_is_drawn_again_later(world):
    await world.type("p1", "join")
    await asyncio.gather(*(world.press(f"p{n}", "join", at=n % 2) for n in range(2, 8)))
    await world.settle()
    assert await world.matches_store()
    for voice in world.voices:
        voice.requests.clear()
    await world.wait(2 * LANDING_SECONDS)
    assert [voice.requests for voice in world.voices] == [[], []]


async def test_a_post_that_lost_a_race_with_a_ping_is_not_taken_for_the_table(world):
    """It is deleted, and Discord would answer a repeat of its key with the deleted message."""

    async def post_while_a_ping_is_claimed(effect):
        posted = (await world.table()).posted
        await world.houses[1].live_tables.swap_posted(
            TableRef(PLACE).timer, posted, posted._replace(ping_for="x")
        )
        return effect()

    world.voices[0].instead["post"] = post_while_a_ping_is_claimed
    await world.type("p1", "join")
    assert [post.id for post in world.channel.tables()] == [(await world.table()).posted.message_id]


async def test_a_table_that_closes_as_the_bot_is_let_back_in_is_shown_closed(world):
    await world.type("p1", "join")
    world.voices[0].instead["edit"] = AsyncMock(side_effect=ChannelClosed)
    await world.type("p2", "bet 10")
    assert (await world.table()).view.is_closed
    assert await world.matches_store()
    assert await world.chips("p2") == (1000, 0)


async def test_slow_edits_do_not_keep_a_turn_from_ending(world, cards, clock):
    async def slowly(effect):
        clock.advance(6)
        await world.chats[0].scheduler.sweep()
        world.voices[0].instead["edit"] = slowly
        return effect()

    cards.stack("2S TD 3H KC 4S")
    await world.type("p1", "bet 100")
    world.voices[0].instead["edit"] = slowly
    world.voices[0].requests.clear()
    await world.type("p1", "hit")
    assert world.voices[0].requests.count("edit") == 1
    await world.wait(25)
    assert await world.chips("p1") == (900, 0)


async def test_a_turn_that_waited_for_the_platforms_budget_starts_when_it_is_drawn(
    world, cards, clock, monkeypatch
):
    async def queue(place, message_id):
        clock.advance(28)
        await asyncio.sleep(0.02)

    cards.stack("2S TD 3H KC 4S")
    await world.type("p1", "bet 100")
    monkeypatch.setattr(world.voices[0], "pace", queue)
    await world.type("p1", "hit")
    assert (await world.table()).view.deadline == clock() + 30
    assert await world.matches_store()


async def test_but_a_turn_that_is_on_show_gains_nothing_by_it(world, cards, clock, monkeypatch):
    async def queue(place, message_id):
        clock.advance(5)
        await asyncio.sleep(0.02)

    cards.stack("2S TD 3H KC")
    await world.type("p1", "bet 100")
    deadline = (await world.table()).view.deadline
    monkeypatch.setattr(world.voices[0], "pace", queue)
    await world.type("p1", "join")
    world.voices[0].instead["post"] = AsyncMock(side_effect=Undelivered)
    await world.type("p1", "table")
    await world.wait(REFRESH_SECONDS)
    assert (await world.table()).view.deadline == deadline


async def test_a_repost_asked_for_as_a_barred_table_closes_ends_there(world):
    async def refuse_while_asked_again(effect):
        world.chats[0].live.tables.repost(TableRef(PLACE).timer)
        world.channel.is_barred = True
        return effect()

    await world.type("p1", "join")
    world.voices[0].instead["edit"] = refuse_while_asked_again
    world.voices[0].requests.clear()
    await asyncio.wait_for(world.type("p2", "join"), 10)
    assert world.voices[0].requests == ["edit", "edit", "refuse"]


async def test_a_bet_that_was_dealt_and_lost_is_never_said_to_be_untaken(world, cards):
    async def fail_after_the_next_round_opens(effect):
        await world.type("p2", "join", at=1)
        raise Undelivered

    cards.stack("TS TD 6H AC")
    world.voices[0].instead["edit"] = fail_after_the_next_round_opens
    answer = await world.type("p1", "bet 500")
    assert (answer.refusal, await world.chips("p1")) == (None, (500, 0))
    assert answer.shown


async def test_a_deal_that_the_store_holds_up_is_left_to_the_timer(world, cards, monkeypatch):
    async def post_and_pause(effect):
        monkeypatch.setattr(world.houses[0].tables, "act", AsyncMock(side_effect=ServerPaused))
        return effect()

    cards.stack("2S TD 3H KC")
    world.voices[0].instead["post"] = post_and_pause
    assert (await world.type("p1", "bet 500")).refusal is None
    monkeypatch.undo()
    await world.wait(REFRESH_SECONDS)
    assert (await world.table()).waiting_for == ["p1"]


async def test_a_table_that_an_edit_has_just_shown_stays_under_peoples_fingers(world):
    async def ask_to_repost_meanwhile(effect):
        world.chats[0].live.tables.repost(TableRef(PLACE).timer, only_if=lambda _: True)
        return effect()

    await world.type("p1", "join")
    world.voices[0].instead["edit"] = ask_to_repost_meanwhile
    await world.type("p2", "join")
    assert (world.voices[0].instead, world.voices[0].requests.count("post")) == ({}, 1)
