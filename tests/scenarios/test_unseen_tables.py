"""No card is dealt until the table has been shown, and no clock runs while it cannot be."""

import logging

import pytest

from tests.fakes.client import until
from tests.fakes.discord.client import COMMAND
from tests.fakes.slack import Fault
from tests.scenarios.conftest import on_discord, on_slack, platforms_only
from tests.scenarios.steps import balance, deal, seat
from tests.scenarios.tournaments import EIGHT, WIN, enter, qualify

pytestmark = pytest.mark.usefixtures("usual_clock")

BAD_HAND = "TS TD 6H KC"
BLACKJACK = "AS 9D KH 7C"
THREAD = "lobby/side"
HOUR = 3600


def fail(chat, *requests, times=1):
    """With an error that says nothing of the cause."""
    for request in requests:
        if hasattr(chat, "slack"):
            method = {"post": "chat.postMessage", "edit": "chat.update"}[request]
            chat.slack.faults.plan(method, Fault(status=503), times)
        else:
            chat.fake.faults.plan("error", request, times=times)


def bar(chat):
    """In a way that no interaction tells of."""
    if hasattr(chat, "slack"):
        chat.slack.channel().error = "ekm_access_denied"
    else:
        chat.fake.channel().shuts_bot_out = True


async def free_and_staked(chat, person):
    return (await chat.type(person, "balance")).text


@on_discord
@pytest.mark.parametrize(
    ("mishap", "remedy"), [("is_locked", "unlock this thread"), ("shuts_bot_out", "mention me")]
)
@pytest.mark.parametrize("has_played", [False, True])
async def test_a_thread_that_bars_the_bot_takes_no_chips(chat, cards, mishap, remedy, has_played):
    cards.stack(f"{BLACKJACK} {BAD_HAND}" if has_played else BAD_HAND)
    if has_played:
        await chat.type("p1", "bet 100", channel=THREAD)
        await chat.type("you", "admin close", channel=THREAD)
    setattr(chat.fake.channel(THREAD), mishap, True)
    answer = await chat.type("p1", "bet 500", channel=THREAD)
    assert "No chips were taken" in answer.text
    assert remedy in answer.text
    assert await balance(chat, "p1") == (1150 if has_played else 1000)


@on_slack
@pytest.mark.parametrize(
    ("error", "remedy"),
    [
        ("ekm_access_denied", "Inviting me will not help"),
        ("an_error_of_next_year", "Try again in a minute"),
        ("restricted_action_read_only_channel", "Only some may post here"),
        ("is_archived", "archived"),
        ("internal_error", "Try again in a minute"),
        (None, "play in a channel"),
    ],
)
async def test_whatever_slack_answers_the_chips_stay(chat, cards, wait, error, remedy):
    cards.stack(BAD_HAND)
    if error:
        chat.slack.channel().error = error
    else:
        chat.slack.channel().make_direct()
    answer = await chat.type("p1", "bet 500")
    assert "No chips were taken" in answer.text
    assert remedy in answer.text
    assert "/invite" not in answer.text
    await wait(25)
    assert await free_and_staked(chat, "p1") == "You have 1,000 chips."


@platforms_only
async def test_a_table_that_cannot_be_posted_anew_plays_on_in_its_message(chat, cards, wait):
    cards.stack(f"{BLACKJACK} {BAD_HAND}")
    await chat.type("p1", "bet 100")
    old = chat.table()
    await wait(HOUR / 10)
    if hasattr(chat, "talk"):
        chat.talk()
    fail(chat, "post")
    assert "further up" in (await chat.type("p1", "bet 250")).text
    assert (chat.table().id, "10♠ 6♥" in chat.table().text) == (old.id, True)


@platforms_only
@pytest.mark.parametrize("others", [[], ["p2"]])
async def test_a_typed_bet_that_cannot_be_drawn_goes_back(chat, cards, others):
    cards.stack(BAD_HAND)
    await seat(chat, "p1", *others)
    fail(chat, "edit")
    assert "No chips were taken" in (await chat.type("p1", "bet 500")).text
    assert await free_and_staked(chat, "p1") == "You have 1,000 chips."


@platforms_only
@pytest.mark.parametrize("cause", ["timer", "leave"])
async def test_a_bet_made_during_a_round_waits_for_its_own_to_be_shown(chat, cards, wait, cause):
    cards.stack(f"TS 9D KH TC {BAD_HAND}")
    await chat.type("p1", "bet 100")
    await chat.type("p2", "bet 500")
    await chat.type("p1", "play stand")
    bar(chat)
    await (wait(21) if cause == "timer" else chat.type("p1", "leave"))
    assert await free_and_staked(chat, "p2") == "You have 1,000 chips."


@platforms_only
async def test_the_timer_deals_nothing_once_the_bot_is_barred(chat, cards, wait):
    cards.stack(BAD_HAND)
    await seat(chat, "p1", "p2")
    await chat.type("p1", "bet 500")
    bar(chat)
    await wait(21)
    assert await free_and_staked(chat, "p1") == "You have 1,000 chips."


@on_slack
async def test_a_bet_waits_out_a_brief_rate_limit(chat, cards):
    cards.stack(BAD_HAND)
    await seat(chat, "p1")
    chat.slack.faults.plan("chat.update", Fault(status=429, retry_after=0.02), 2)
    assert "Your bet is in" in (await chat.type("p1", "bet 500")).text
    assert "@p1 to act" in chat.table().text


@on_slack
async def test_a_clicked_bet_whose_answer_fails_is_dealt_and_shown_by_an_edit(chat, cards):
    cards.stack(BAD_HAND)
    await seat(chat, "p1")
    chat.slack.faults.plan("response_url", Fault(error="no_permission"), 2)
    await chat.press("p1", "Bet 250")
    assert "to act" in chat.table().text


@on_discord
async def test_a_bet_clicked_on_a_buried_table_is_shown_though_the_repost_fails(chat, cards, wait):
    cards.stack(BAD_HAND)
    await seat(chat, "p1", channel=THREAD)
    await wait(61)
    chat.talk(channel=THREAD)
    chat.fake.channel(THREAD).shuts_bot_out = True
    await chat.press("p1", "Bet 250", channel=THREAD)
    assert "10♠ 6♥" in chat.table(channel=THREAD).text


@on_slack
async def test_a_past_sittings_nameless_post_asks_for_no_edit(chat, house, wait, monkeypatch):
    fail(chat, "edit")  # The edit that would add the names.
    await chat.type("p1", "join")
    bar(chat)
    await wait(5)
    renders, begin_render = [], house.store.messages.begin_render

    async def counted(*arguments):
        renders.append(arguments)
        assert len(renders) < 50  # Ends what would be an endless loop.
        return await begin_render(*arguments)

    monkeypatch.setattr(house.store.messages, "begin_render", counted)
    await chat.type("p1", "join")
    assert len(renders) < 10


@on_slack
async def test_the_finalists_are_pinged_and_timed_while_edits_fail(chat, house, cards, wait):
    await enter(chat, *EIGHT)
    await chat.type("you", "admin tournament start")
    for person in EIGHT:
        await chat.type(person, "tournament play")
    await qualify(chat, cards, "p1", 100, [WIN])
    await qualify(chat, cards, "p2", 50, [WIN])
    await wait(595)
    fail(chat, "edit", times=1000)
    await wait(5)
    assert "You are in the final" in chat.messages()[-1].text
    (audited,) = await house.audit.run()
    (tournament,) = await house.tournaments.running(audited.server)
    assert (tournament.phase, tournament.awaits_pings) == ("interval", False)


@on_slack
async def test_a_clicked_bet_that_ends_on_the_deal_is_never_said_to_be_untaken(chat, cards):
    cards.stack("TS TD 6H AC")
    await seat(chat, "p1")
    chat.slack.faults.plan("response_url", Fault(error="no_permission"), 2)
    fail(chat, "edit", times=2)
    answer = await chat.press("p1", "Bet 250")
    assert "No chips were taken" not in answer.text
    assert "loses 250" in answer.text


@platforms_only
async def test_a_turn_that_cannot_be_drawn_is_shown_privately_and_waits(chat, cards, wait, caplog):
    cards.stack("2S TD 3H KC 4S")
    await chat.type("p1", "bet 500")
    fail(chat, "edit", times=7)
    fail(chat, "post")
    answer = await chat.type("p1", "play hit")
    assert "The clock is stopped" in answer.text
    assert "2♠ 3♥ 4♠" in answer.text
    for _ in range(7):
        assert "4♠" not in chat.table().text
        await wait(7)
    assert caplog.text.count("A redraw failed") == 1
    await wait(29)
    assert "4♠" in chat.table().text
    assert "to act" in chat.table().text
    await wait(2)
    assert "timed out" in chat.table().text


@platforms_only
async def test_a_message_that_takes_no_more_edits_is_replaced(chat, cards, wait):
    cards.stack("2S TD 3H KC 4S")
    await chat.type("p1", "bet 500")
    fail(chat, "edit", times=100)
    await chat.type("p1", "play hit")
    for _ in range(3):
        await wait(5)
    (table,) = chat.messages()
    assert "2♠ 3♥ 4♠" in table.text


@platforms_only
async def test_whoever_moves_after_the_bot_is_barred_is_shown_the_result(chat, cards, clock):
    cards.stack("2S TD 3H KC 4S 2D")
    await chat.type("p1", "bet 500")
    bar(chat)
    assert "2♠ 3♥ 4♠" in (await chat.type("p1", "play hit")).text
    clock.advance(60)
    answer = await chat.type("p1", "play hit")
    assert "the table is closed: dealt hands stood" in answer.text
    assert "loses 500" in answer.text


@on_discord
async def test_a_ping_or_a_repost_that_is_refused_closes_no_table(chat, cards, wait):
    cards.stack("TS 9H 5D  6S 9C 7D")
    await deal(chat, "p1", "p2", channel=THREAD)
    chat.fake.channel(THREAD).is_locked = True
    await wait(16)
    assert "unlock this thread" in (await chat.type("p1", "table", channel=THREAD)).text
    assert "@p1 to act" in chat.table(THREAD).text


@on_discord
async def test_an_outage_that_ends_just_before_the_deadline_gives_a_fresh_turn(
    chat, cards, wait, real_time
):
    cards.stack(BAD_HAND)
    await chat.type("p1", "bet 500")
    chat.fake.rate_limits.ban(28)
    chat.fake.interact(COMMAND, chat.command_data("balance"), "p2", chat.fake.channel())
    await until(lambda: not chat.fake.connections[0].is_ready)
    await wait(1)
    real_time.seconds = 29
    for seconds in (27, 3, 26):
        await wait(seconds)
    assert "to act" in chat.table().text
    await wait(2)
    assert "timed out" in chat.table().text


@on_discord
@pytest.mark.parametrize("limit", ["limit_globally", "ban"])
async def test_through_a_long_limit_the_bot_is_silent_and_the_clocks_stand(
    chat, cards, wait, caplog, real_time, limit
):
    cards.stack("2S 9H 5D  3S 9C 7D  4S")
    await deal(chat, "p1", "p2")
    fake = chat.fake
    getattr(fake.rate_limits, limit)(HOUR)
    await wait(16)  # The ping is the first to be refused.
    fake.requests.clear()
    for _ in range(20):
        await wait(5)
    assert fake.requests == {}

    if limit == "ban":
        fake.interact(COMMAND, chat.command_data("balance"), "p1", fake.channel())
        await until(lambda: not fake.connections[0].is_ready)
        fake.interact(COMMAND, chat.command_data("play stand"), "p1", fake.channel())
        await until(lambda: fake.gateway.sessions[0].outbox.empty())
        await chat.settled()
    else:
        await chat.press("p1", "Hit")
        assert "2♠ 3♠ 4♠" in chat.table().text
        fake.expire_tokens()
        assert "@p2 to act" in (await chat.type("p1", "play stand")).text
        assert "@p2's turn" in (await chat.press("p1", "Hit")).text
        assert "@p2 to act" in chat.table().text
        assert "stop posting" in (await chat.type("p3", "bet 50", channel="den")).text
    await wait(HOUR - 200)
    warnings = [each for each in caplog.records if each.levelno >= logging.WARNING]
    assert fake.refusals[429] == len(warnings) == (3 if limit == "ban" else 1), "one for each kind"

    real_time.seconds = HOUR + 1
    await wait(1)
    await wait(25)
    assert f"@{'p1' if limit == 'ban' else 'p2'} to act" in chat.table().text
    assert "timed out" not in chat.table().text
