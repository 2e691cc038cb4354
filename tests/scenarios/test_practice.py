"""`practice`, and the buttons that start it from a mistake."""

from unittest.mock import patch

import pytest

from adapters.terminal.interaction import Typed
from core.chat.platform import Undelivered
from core.house.model.earned import PRACTICE_RUN
from core.house.store import stored
from tests.core.odds.figures import solved
from tests.scenarios.conftest import in_terminal, on_slack
from tests.scenarios.steps import confirm
from tests.scenarios.test_puzzle import LOBBY


@pytest.fixture
def pending(redis):
    """Return the question that the only person who practises must answer."""

    async def pending():
        (key,) = await redis.keys("*:practice:*")
        return stored.PRACTICE.type.validate_json(await redis.hget(key, "json")).pending

    return pending


@pytest.fixture
def best(pending):
    async def best():
        question = await pending()
        return solved(question.rules).best(question.situation)

    return best


@pytest.fixture
def tap(chat, best):
    async def tap(message, *, right=True):
        ending = f":{await best()}"
        label = next(name for name, id_ in message.buttons.items() if id_.endswith(ending) == right)
        return await chat.click("p1", message, label)

    return tap


async def leave_unshown(chat, line):
    """Type a line in the terminal, and lose the reply."""
    with patch.object(Typed, "reply", side_effect=Undelivered("lost")):
        await chat.type("p1", line)


async def insure_and_stand_on_12(chat, cards):
    cards.stack("TS AH 2D 7C")
    for line in "solo 100", "play insure", "play stand":
        await chat.type("p1", line)


async def test_one_tap_is_one_hand_and_an_old_button_answers_nothing(chat, tap, redis):
    first = (await chat.type("p1", "practice")).last
    assert "No chips are at stake" in first.text
    assert "Welcome" not in first.text
    repeated = (await chat.type("p1", "practice")).last
    assert repeated.buttons == first.buttons
    (second,) = (await tap(repeated)).messages
    assert second.id == repeated.id
    assert "Right." in second.text
    assert "Right in a row: 1 · your best: 1" in second.text
    again = (await chat.click("p1", first, "Hit")).last
    assert "That button was for another hand" in again.text
    assert again.buttons == second.buttons
    missed = (await tap(again, right=False)).last
    assert "Missed." in missed.text
    assert "Right in a row: 0 · your best: 1" in missed.text
    assert "Practise counting" not in missed.buttons
    reopened = (await chat.type("p1", "practice")).last
    assert "Hi-Lo" in (await chat.click("p1", reopened, "Practise counting")).text
    assert await redis.keys("*:balances") + await redis.keys("*:stats:*") == []
    await chat.type("p1", "daily")
    assert await redis.keys("*:balances")


async def test_a_typed_word_answers_only_a_shown_hand_with_a_legal_move(chat, best):
    unseen = await chat.type("p1", "practice hit")
    assert "You had not seen this hand yet" in unseen.text
    for word, why in ("rescue", "You can't rescue now"), ("hti", "“hti” is not a move"):
        refused = await chat.type("p1", f"practice {word}")
        assert why in refused.text
        assert refused.last.buttons == unseen.last.buttons
    answer = await chat.type("p1", f"practice {await best()}")
    assert "Right in a row: 1" in answer.text


@in_terminal
async def test_a_hand_whose_message_was_lost_takes_no_typed_answer(chat):
    await chat.type("p1", "practice")
    await leave_unshown(chat, "practice stand")
    assert "You had not seen this hand yet" in (await chat.type("p1", "practice stand")).text


@in_terminal
async def test_a_redelivered_move_does_not_answer_the_hand_that_it_showed(chat, pending):
    async def deliver(request_id):
        typed = Typed(LOBBY, "p1", is_admin=False, id=request_id)
        await chat.chats[0].on_text(typed, "practice hit")
        return await pending()

    await chat.type("p1", "practice")
    await leave_unshown(chat, "practice stand")
    shown = await deliver("the same")
    assert await deliver("the same") == shown
    assert (await deliver("another")).id != shown.id


@in_terminal
async def test_stop_and_a_games_name_are_explained(chat):
    assert "nothing to stop" in (await chat.type("p1", "practice stop")).text
    assert "solo pontoon changes that" in (await chat.type("p1", "practice Pontoon")).text


@in_terminal
async def test_a_retry_that_is_right_is_praised(chat, tap, pending):
    shown = (await tap((await chat.type("p1", "practice")).last, right=False)).last
    assert "Right in a row" not in shown.text
    while not (await pending()).lesson.misses:
        shown = (await tap(shown)).last
    assert "This time you got it." in (await tap(shown)).text


@in_terminal
async def test_another_game_begins_with_the_next_hand(chat, tap):
    first = (await chat.type("p1", "practice")).last
    await chat.type("p1", "solo pontoon")
    assert (await chat.type("p1", "practice")).last.buttons == first.buttons
    answer = await tap(first)
    assert "Right." in answer.text
    assert "Twist" in answer.last.buttons
    assert "Practise counting" not in (await chat.type("p1", "practice")).last.buttons
    assert "is best" in (await chat.type("p1", "practice twist")).text


@in_terminal
async def test_a_long_run_earns_its_title(chat, tap):
    answer = await chat.type("p1", "practice")
    for run in range(1, PRACTICE_RUN + 2):
        answer = await tap(answer.messages[0])
        assert ("Top of the Class" in answer.text) == (run == PRACTICE_RUN)
    assert f"Your run ended at {run}" in (await tap(answer.last, right=False)).text


async def test_a_reviewed_mistake_is_practised_beside_the_run(chat, cards, tap, pending):
    await insure_and_stand_on_12(chat, cards)
    waiting = (await tap((await chat.type("p1", "practice")).last)).last
    review = (await chat.type("p1", "review")).last
    assert list(review.buttons) == ["Practise: insurance", "Practise: hard 12 against A"]
    for label, right in zip(review.buttons, (True, False), strict=True):
        chosen = (await chat.click("p1", review, label)).last
        assert "An extra hand, outside your run." in chosen.text
        assert (await pending()).lesson.exercise.position == ("2T", "A")
        assert ("Insure" in chosen.buttons) == ("insurance" in label)
        after = (await tap(chosen, right=right)).last
        assert "Right in a row: 1 · your best: 1" in after.text
        assert after.buttons == waiting.buttons


@on_slack
async def test_stats_offer_only_ones_own_habits_that_can_be_practised(chat, cards):
    await insure_and_stand_on_12(chat, cards)
    before = (await chat.type("p1", "stats")).last
    assert list(before.buttons) == ["Practise: hard 12 against A", "Practise: insurance", "Share"]
    assert not (await chat.type("you", "stats @p1")).last.buttons.keys() & before.buttons
    await chat.type("you", "admin set insurance no")
    assert "Practise: insurance" not in (await chat.type("p1", "stats")).last.buttons
    assert "rules here have changed" in (await chat.click("p1", before, "Practise: insurance")).text
    await chat.type("you", "admin ban @p1 1h")
    assert list((await chat.type("p1", "stats")).messages[0].buttons) == ["Share"]
    assert "banned" in (await chat.type("p1", "practice")).text


@in_terminal
async def test_stats_name_each_habits_game_and_solve_nothing(chat, cards, house, monkeypatch):
    for game in "classic", "spanish-21":
        cards.stack("KS 8H 2D KC")
        for line in f"solo {game}", "solo 100", "play stand":
            await chat.type("p1", line)
    await chat.type("p1", "stats")
    monkeypatch.setattr(house.solutions, "cached", lambda _: None)
    monkeypatch.setattr(house.solutions, "solve", None)
    assert set((await chat.type("p1", "stats")).last.buttons) == {
        "Practise: Blackjack · hard 12 against 8",
        "Practise: Spanish 21 · hard 12 against 8",
        "Share",
    }


@in_terminal
async def test_habits_at_the_tables_come_up_and_change_no_stats(chat, cards, tap):
    cards.stack("TS 8H 2D TC")
    await chat.type("p1", "solo 100")
    await chat.type("p1", "play stand")
    before = (await chat.type("p1", "review")).last
    assert list(before.buttons) == ["Practise this"]
    stats = (await chat.type("p1", "stats")).last.text
    shown = [(await chat.type("p1", "practice")).last]
    while "you will save chips" not in shown[-1].text and len(shown) < 20:
        shown.append((await tap(shown[-1])).last)
    assert "against 8" in shown[-1].text
    assert "you will save chips" in shown[-1].text
    assert (await chat.type("p1", "stats")).last.text == stats


@in_terminal
async def test_practice_starts_anew_after_damage_or_an_erasure(chat, tap, redis):
    await tap((await chat.type("p1", "practice")).last)
    (key,) = await redis.keys("*:practice:*")
    await redis.hset(key, "json", "{")
    fresh = (await chat.type("p1", "practice")).last
    assert "Right in a row: 1 · your best: 1" in (await tap(fresh)).text
    await confirm(chat, "p1", "me forget")
    assert not await redis.exists(key)
    assert "That button was for another hand" in (await chat.click("p1", fresh, "Hit")).text
