"""`practice count`, by someone who reads only the messages."""

import re
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from adapters.terminal.interaction import Typed
from bot.commands.backup import back_up
from bot.commands.restore import restore
from core.chat.platform import Undelivered
from core.house.store import stored
from tests.bot.stores import at
from tests.scenarios.conftest import in_terminal, on_slack
from tests.scenarios.steps import confirm

OUTDATED = "That button was for an earlier moment."


def tags_in(message):
    ranks = re.findall(r"(10|[2-9JQKA])[♠♥♦♣]", message.text)
    return sum(1 if rank in "23456" else 0 if rank in "789" else -1 for rank in ranks)


def label(count):
    return f"{count:+}".replace("-", "\N{MINUS SIGN}") if count else "0"


class Learner:
    def __init__(self, chat):
        self.chat, self.count = chat, 0

    async def type(self, line):
        return self._read(await self.chat.type("p1", line))

    async def press(self, label, message=None):
        return self._read(await self.chat.click("p1", message or self.message, label))

    def _read(self, answer):
        self.message = answer.messages[0]
        return answer.text

    async def start(self):
        await self.type("practice count")
        await self.press("Deal the first round")

    async def count_to_check(self):
        self.count += tags_in(self.message)
        while "Next round" in self.message.buttons:
            await self.press("Next round")
            self.count += tags_in(self.message)

    async def count_shoe(self, errors=(0, 0, 0, 0, 0)):
        """Return the true count, without giving it."""
        await self.start()
        for error in errors:
            await self.count_to_check()
            await self.press(label(self.count + error))
            if error:
                await self.press("Go on")
        return int(self.count / int(re.search(r"about (\d) decks", self.message.text)[1]))


@pytest.fixture
def learner(chat):
    return Learner(chat)


async def earned(redis):
    return [key async for key in redis.scan_iter(f"*:{stored.EARNED_TITLES.kind}:*")]


async def test_the_lesson_has_the_tags_and_no_welcome_and_stores_nothing(learner, redis):
    lesson = await learner.type("practice count")
    assert "+1 for 2, 3, 4, 5 or 6\n0 for 7, 8 or 9\n\N{MINUS SIGN}1 for 10, J, Q, K or A" in lesson
    assert "Welcome" not in lesson
    assert "classic" not in lesson
    assert await redis.keys("*count-drill*") == []


async def test_a_clean_shoe_earns_the_title_with_its_last_answer(learner, redis):
    true_count = await learner.count_shoe()
    assert await earned(redis) == []
    summary = await learner.press(label(true_count))
    assert "without a slip" in summary
    assert "Welcome" not in summary
    assert len(await earned(redis)) == 1
    assert await redis.keys("*:stats:*") == []
    assert "round 1 of 15" in await learner.press("Another shoe")


async def test_slips_are_summed_up_and_earn_nothing(learner, redis):
    true_count = await learner.count_shoe(errors=(0, 1, 0, 0, -1))
    summary = await learner.press(label(true_count))
    assert f"Right! The true count is {label(true_count)}." in summary
    assert "3 of 5" in summary
    assert re.findall(r"Rounds \d+ to \d+", summary) == ["Rounds 4 to 6", "Rounds 13 to 15"]
    assert await earned(redis) == []


@in_terminal
async def test_a_wrong_true_count_costs_the_title_and_says_so(learner, redis):
    true_count = await learner.count_shoe()
    summary = await learner.press("0")
    assert f"but the true count is {label(true_count)}." in summary
    assert "the true count too, to earn Eagle Eye" in summary
    assert await earned(redis) == []
    assert "What is the best move?" in await learner.press("Practise moves")


@in_terminal
async def test_the_running_count_again_is_not_taken_for_the_true_count(learner):
    true_count = await learner.count_shoe()
    again = await learner.type(f"practice count {learner.count}")
    assert "Divide it by the decks left" in again
    assert "Right!" not in again
    assert "without a slip" in await learner.type(f"practice count {true_count}")
    learner.count = 0
    await learner.count_shoe()
    assert "to earn" not in await learner.press("0")


@in_terminal
async def test_a_question_whose_message_was_lost_takes_no_typed_count(learner, chat):
    await learner.start()
    await learner.press("Next round")
    with patch.object(Typed, "replace", side_effect=Undelivered("lost")):
        await chat.click("p1", learner.message, "Next round")
    assert "not seen this question" in await learner.type("practice count 12")
    assert "You said +12," in await learner.type("practice count 12")


@in_terminal
async def test_the_key_for_another_shoe_is_not_one_of_the_titles_news(learner):
    summary = await learner.press(label(await learner.count_shoe()))
    keys = re.findall(r"\[(\w+)\]", summary)
    assert len(set(keys)) == len(keys) > 1


@on_slack
async def test_a_slip_is_recounted_round_by_round(learner):
    await learner.start()
    await learner.count_to_check()
    review = await learner.press(label(learner.count + 1))
    assert "You may have missed one card: 10, J, Q, K or A." in review
    assert re.findall(r"Round (\d): from", review) == ["1", "2", "3"]
    assert tags_in(learner.message) == learner.count
    assert re.findall(r"from \S+ to (\S+)", review)[-1] == label(learner.count)
    sums = re.findall(r"^(\S+) for (.*)", review, re.MULTILINE)
    assert 3 <= len(sums) <= 9
    assert all(told == label(tags_in(SimpleNamespace(text=cards))) for told, cards in sums)
    assert f"Go on from {label(learner.count)}." in await learner.press("Go on")


async def test_an_old_button_skips_no_round_and_gives_no_second_answer(learner):
    """Each old button is on a message of its own, since Discord drops a click on one that went."""

    async def leave_behind():
        old = learner.message
        await learner.type("practice count")
        await learner.press("Go on")
        return old

    await learner.type("practice count")
    lesson = learner.message
    await learner.start()
    first = await leave_behind()
    await learner.press("Next round")
    second = learner.message
    for old, button in (first, "Next round"), (lesson, "Deal the first round"):
        again = await learner.press(button, old)
        assert OUTDATED in again
        assert again.endswith(second.text.partition("\n")[2])

    await learner.press("Next round")
    questions = [await leave_behind()]
    await learner.count_to_check()
    questions.append(learner.message)
    await learner.type(f"practice count {learner.count + 1}")
    right, wrong = label(learner.count), label(learner.count + 1)
    assert f"You said {wrong}," in await learner.press(right, questions[0])
    await learner.press("Go on")
    await learner.count_to_check()
    assert "round 6 of 15" in await learner.press(right, questions[1])


async def test_a_count_can_be_typed_but_only_when_it_is_asked_for(learner):
    await learner.start()
    assert "I have not asked" in await learner.type("practice count -2")
    await learner.count_to_check()
    assert "is not a count" in await learner.type("practice count 2.5")
    assert "You said \N{MINUS SIGN}11," in await learner.type("practice count \N{MINUS SIGN} 11")


@in_terminal
@pytest.mark.parametrize("count", [-11, 13])
async def test_the_terminal_takes_a_bare_count(learner, count):
    await learner.start()
    await learner.type("n")
    await learner.type("n")
    assert f"You said {label(count)}," in await learner.type(str(count))


@on_slack
async def test_a_shoe_outlasts_a_backup_and_goes_on_from_its_last_check(
    learner, redis_url, tmp_path
):
    await learner.start()
    await learner.count_to_check()
    await learner.press(label(learner.count))
    fourth = learner.message.text
    await learner.press("Next round")
    await back_up(at(redis_url), tmp_path / "saved")
    await restore(at(redis_url), tmp_path / "saved", overwrite=True)

    way_back = await learner.type("practice count")
    assert "round 5 of 15" in way_back
    assert f"after round 3, when the count was {label(learner.count)}." in way_back
    assert await learner.press("Go on") == fourth
    await learner.type("practice count")
    assert "round 1 of 15" in await learner.press("Start again")


@in_terminal
async def test_me_forget_erases_the_shoe(learner, chat, redis):
    await learner.start()
    await confirm(chat, "p1", "me forget")
    assert OUTDATED in await learner.press("Next round")
    assert await redis.keys("*count-drill*") == []


@in_terminal
@pytest.mark.parametrize("damage", [("{", "["), ('"shown":1', '"shown":9')])
async def test_a_damaged_shoe_gives_way_to_a_new_one(learner, redis, damage):
    await learner.start()
    (key,) = await redis.keys("*count-drill*")
    for field, value in (await redis.hgetall(key)).items():
        await redis.hset(key, field, value.replace(*damage))
    await learner.start()
    assert "round 2 of 15" in await learner.press("Next round")


@in_terminal
async def test_someone_who_is_banned_cannot_go_on(learner, chat):
    await learner.start()
    await chat.type("you", "admin ban @p1")
    assert "round" not in await learner.press("Next round")
    assert "Hi-Lo" not in await learner.type("practice count")


@in_terminal
async def test_the_lesson_says_if_the_servers_game_cannot_be_counted(learner, chat):
    await chat.type("you", "admin set game pontoon")
    assert "It does not apply to Pontoon" in await learner.type("practice count")
