"""People are told what happened to them, once, in one message, and only while it is true."""

import pytest

from core.game.state import IDLE_SECONDS
from core.house.model.calendar import DAY_SECONDS
from tests.bot.stores import contents
from tests.scenarios.conftest import in_terminal, on_discord
from tests.scenarios.steps import confirm, deal, seat

IDLED = "You did not play for 10 minutes, so you lost your seat in #lobby."


async def news(chat, person, **where):
    """Return the message that follows a command's own answer, if any."""
    _, *told = (await chat.type(person, "balance", **where)).messages
    assert len(told) <= 1
    return told[0] if told else None


@pytest.fixture
async def idled(chat, wait):
    await seat(chat, "p1")
    await wait(IDLE_SECONDS)


async def test_a_grant_is_told_once_with_the_balance_and_a_way_to_play(chat):
    await chat.type("you", "admin chips grant @p1 500 for the trouble")
    told = await news(chat, "p1")
    assert "An admin added 500 chips to your wallet.\nYou now have 1,500 chips." in told.text
    assert ("@you" in told.text, "trouble" in told.text) == (False, False)
    assert "Place your bet" in (await chat.click("p1", told, "Play")).text
    assert await news(chat, "p1") is None


@in_terminal
async def test_corrections_are_summed_and_an_admins_own_is_no_news(chat):
    for line in "grant @p1 500", "set @p1 700", "grant @p2 5", "take @p2 5", "grant @you 5":
        await chat.type("you", f"admin chips {line}")
    await seat(chat, "p3")
    told = (await chat.type("p1", "bet 100")).last
    assert "An admin took 300 chips" in told.text
    assert ("You now have 600 chips, and 100 on tables." in told.text, told.buttons) == (True, {})
    assert (await news(chat, "p2"), await news(chat, "you")) == (None, None)


@in_terminal
async def test_a_reset_replaces_older_news(chat):
    await chat.type("p1", "give @p2 50")
    await confirm(chat, "you", "admin chips reset")
    told = (await news(chat, "p2")).text
    assert "An admin has reset everyone's chips.\nYou now have 1,000 chips." in told
    assert "gave" not in told


@on_discord
async def test_an_import_is_told_to_those_whose_wallet_it_changed(chat):
    await chat.type("p1", "daily")
    ids = [chat.fake.directory.id("person", person) for person in ("p1", "p2")]
    file = "user_id,chips\n" + "".join(f"{each},2000\n" for each in ids)
    question = (await chat.type("you", "admin chips import", file=file.encode())).last
    await chat.click("you", question, next(iter(question.buttons)))
    assert "An admin added 500 chips" in (await news(chat, "p1")).text
    assert await news(chat, "p2") is None


async def test_a_seat_lost_to_idling_is_offered_again(chat, idled):
    told = await news(chat, "p1")
    assert (IDLED in told.text, list(told.buttons)) == (True, ["Join", "Solo"])
    await chat.click("p1", told, "Join")
    assert "@p1" in chat.table().text


@on_discord
async def test_join_is_not_offered_in_another_channel(chat, idled):
    told = await news(chat, "p1", channel="den")
    assert (IDLED in told.text, list(told.buttons)) == (True, ["Solo"])


@in_terminal
async def test_whoever_sits_down_again_never_hears_of_it(chat, idled):
    assert "lost" not in (await chat.type("p1", "join")).text
    assert "lost" not in (await chat.type("p1", "leave")).text


@in_terminal
async def test_nor_does_someone_who_comes_a_week_later(chat, idled, wait):
    await wait(7 * DAY_SECONDS)
    assert await news(chat, "p1") is None


@in_terminal
async def test_nor_someone_on_a_break(chat, idled):
    assert "lost" not in (await chat.type("p1", "me break 1h")).text


@in_terminal
async def test_news_leaves_the_keys_of_a_question_working(chat, idled):
    assert IDLED in (await chat.type("p1", "me forget")).text
    assert "Your data is erased" in (await chat.type("p1", "Erase my data")).text


@in_terminal
@pytest.mark.parametrize("how", ["sits out", "times out"])
async def test_two_missed_rounds_are_told(chat, cards, wait, how):
    cards.stack("9S " * 12)
    await seat(chat, "p1", "p2")
    for seconds_to_bet in 20, 5:
        await chat.type("p2", "bet 10")
        if how == "times out":
            await chat.type("p1", "bet 10")
        await wait(30 if how == "times out" else seconds_to_bet)
        await chat.type("p2", "stand")
    assert "two rounds in a row, so you lost your seat in #lobby" in (await news(chat, "p1")).text


@in_terminal
async def test_giving_way_is_told_and_so_is_a_list_that_closed(chat, wait):
    await chat.type("you", "admin set seats 1")
    await seat(chat, "p1", "p2", "p3")
    await wait(60)
    await chat.type("you", "admin close")
    assert "someone else has your seat" in (await news(chat, "p1")).text
    assert await news(chat, "p2") is None
    assert "The waiting list in #lobby was closed" in (await news(chat, "p3")).text


@on_discord
async def test_a_wait_that_ran_out_is_told_unless_it_is_renewed_in_the_same_click(
    chat, cards, wait, clock
):
    cards.stack("2S 9D 3H 8C 2H")
    for rule in "seats 1", "turn_seconds 600":
        await chat.type("you", f"admin set {rule}")
    await deal(chat, "p1")
    await seat(chat, "p2", "p3")
    await wait(500)
    await chat.press("p1", "Hit")
    clock.advance(400)
    await chat.type("p3", "join")  # Before the timer has fired.
    assert "No seat came free in #lobby within 15 minutes" in (await news(chat, "p2")).text
    assert "No seat" not in (await chat.type("p3", "leave")).text


@on_discord
async def test_all_kinds_of_news_come_as_one_message_that_fits(chat, cards, wait):
    cards.stack("TS 9D KH 8C")
    await chat.type("p1", "solo 100")
    await seat(chat, "p1")
    await wait(DAY_SECONDS)
    for number in range(12):
        await chat.type(f"g{number}", f"give @p1 {number + 1}")
    await chat.type("you", "admin chips grant @p1 22")
    told = (await news(chat, "p1")).text
    for part in "so it stood", "@g11 gave you 12", "2 others gave you 3", "have 1,200", IDLED:
        assert part in told


@on_discord
async def test_being_forgotten_erases_the_news_of_someone_with_no_wallet(chat, wait, redis):
    await seat(chat, "p1", "p2")
    await wait(IDLE_SECONDS - 1)
    await chat.type("p1", "join", channel="den")
    question = (await chat.type("p1", "me forget")).last
    await wait(1)
    person = chat.fake.directory.id("person", "p1")
    assert await redis.keys(f"*news*{person}")
    assert "lost" not in (await chat.click("p1", question, "Erase my data")).text
    await wait(IDLE_SECONDS)
    assert person not in str(await contents(redis))


@in_terminal
async def test_a_seat_that_new_rules_took_away_is_told(chat):
    await seat(chat, "p2", "p1")
    await chat.type("you", "admin set seats 1")
    assert "has fewer seats now" in (await news(chat, "p1")).text


@in_terminal
async def test_a_second_reset_does_not_hide_the_first(chat):
    await chat.type("p1", "daily")
    for _ in range(2):
        await confirm(chat, "you", "admin chips reset")
    assert "has reset everyone's chips" in (await news(chat, "p1")).text
