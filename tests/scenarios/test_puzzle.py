"""The daily puzzle: the same five hands for everyone, and one try at each."""

import asyncio
import re

import pytest

from adapters.redis.layout.keys import keys_of
from adapters.redis.store import RedisStore
from adapters.terminal.channel import Channel
from adapters.terminal.interaction import Typed
from bot.commands.backup import back_up
from bot.commands.restore import restore
from core.chat.platform import Undelivered
from core.game.moves import Move
from core.house.house import House
from core.house.model.calendar import DAY_SECONDS
from core.house.model.place import Place, Server
from core.house.store import stored
from core.house.store.request import Request
from core.house.training.answering import Choice
from core.odds.positions import Position
from tests.bot.stores import at
from tests.scenarios.conftest import in_terminal, on_slack
from tests.scenarios.steps import confirm

HOME = Server(Channel.name, "home")
LOBBY = Place(HOME, "lobby")


async def finish(chat, person):
    """Stand on every hand that is left, and return the result."""
    shown = (await chat.type(person, "puzzle")).messages[0]
    while "Stand" in shown.buttons:
        shown = (await chat.click(person, shown, "Stand")).messages[0]
    return shown


async def moves_of(house, person):
    attempt = await house.puzzles.context.read(HOME, stored.PUZZLE_TRY.of(person))
    return [answer.move for answer in attempt.answers]


async def earned(house, person):
    return list(await house.puzzles.context.read(HOME, stored.EARNED_TITLES.of(person)))


async def todays(house):
    return await house.puzzles.context.read(HOME, stored.PUZZLE.of())


async def test_five_answers_give_a_result_that_is_shared_without_cards(chat, house):
    first = await chat.type("p1", "puzzle")
    assert "Hand 1 of 5" in first.text
    assert "Welcome" not in first.text
    assert (await chat.type("p2", "puzzle")).text == first.text
    await chat.click("p1", first.last, "Stand")
    assert "Hand 3 of 5" in (await chat.type("p1", "puzzle Stick!")).text
    result = await finish(chat, "p1")
    assert list(result.buttons) == ["Share", "Review", "Practice"]
    assert "Well played" not in result.text
    review = (await chat.click("p1", result, "Review")).last
    verdicts = review.text
    assert re.findall(r"Hand (\d)", verdicts) == list("12345")
    marks = " ".join(re.findall("[✅❌]", verdicts))
    told = f"{marks}\nScore: {verdicts.count('Stand is best')} of 5 · Streak: 1 day"
    assert told in result.text
    assert chat.messages() == []

    await chat.click("p1", review, "Share")
    (shared,) = chat.messages()
    assert told in shared.text
    assert not re.search("[♠♥♦♣]|Stand", shared.text)


async def test_review_and_share_can_be_typed_once_the_hands_are_finished(chat):
    for word in "review", "share":
        assert "Finish today's hands first" in (await chat.type("p1", f"puzzle {word}")).text
    await finish(chat, "p1")
    assert "answered all" in (await chat.type("p1", "puzzle fold")).text
    assert "Hand 5" in (await chat.type("p1", "puzzle Review.")).text
    assert chat.messages() == []
    assert "is posted" in (await chat.type("p1", "puzzle share")).text
    (shared,) = chat.messages()
    assert "Score" in shared.text


async def test_the_first_hand_leads_to_the_moves_of_the_puzzles_own_game(chat):
    await chat.type("you", "admin set game pontoon")
    first = (await chat.type("p1", "puzzle")).last
    await chat.type("you", "admin set game classic")
    assert "Twist takes a card" in (await chat.click("p1", first, "How to play")).text
    second = (await chat.click("p1", first, "Twist")).last
    assert "Hand 2 of 5" in second.text
    assert "How to play" not in second.buttons


@on_slack
async def test_a_screen_reader_hears_the_marks_as_words(chat):
    await finish(chat, "p1")
    assert re.search(r"((right|missed)[,.] ){5}Score", chat.everything_received())


async def test_an_old_button_gives_no_second_try_and_shows_where_one_is(chat, clock):
    first, old, older = [(await chat.type("p1", "puzzle")).last for _ in range(3)]
    second = (await chat.click("p1", first, "Stand")).last
    again = await chat.click("p1", old, "Hit")
    assert "the first answer counts" in again.text
    assert second.text.split("\n", 1)[1] in again.text

    clock.advance(DAY_SECONDS)
    today = await chat.click("p1", older, "Hit")
    assert "for an earlier puzzle" in today.text
    assert "Hand 1 of 5" in today.text


@in_terminal
async def test_a_typed_move_answers_only_a_hand_that_was_shown(chat, house, clock, monkeypatch):
    async def lose(*_):
        raise Undelivered

    assert "did not count" in (await chat.type("p1", "puzzle hit")).text
    assert "can't rescue now" in (await chat.type("p1", "puzzle rescue")).text
    slip = (await chat.type("p1", "puzzle fold")).last
    legal = re.search(r"“fold” is not a move. You can (.*)\.", slip.text)[1]
    assert re.split(", | or ", legal) == [label.lower() for label in slip.buttons][:-1]
    with monkeypatch.context() as patch:
        patch.setattr(Typed, "reply", lose)
        await chat.type("p1", "puzzle hit")
    retried = (await chat.type("p1", "puzzle hit")).text
    assert re.search("did not count.*is best.*Hand 2 of 5", retried, re.DOTALL)
    assert await moves_of(house, "p1") == ["hit"]

    clock.advance(DAY_SECONDS)
    assert "did not count" in (await chat.type("p1", "puzzle hit")).text
    assert await moves_of(house, "p1") == []


@in_terminal
@pytest.mark.parametrize("answers", [[], ["hit"]])
async def test_a_redelivered_command_answers_nothing_more(chat, house, answers):
    if answers:
        await chat.type("p1", "puzzle")
    for _ in range(2):
        typed = Typed(LOBBY, "p1", is_admin=False, id="the same")
        await chat.chats[0].on_text(typed, "puzzle hit")
        assert typed.answers[0].controls
    assert await moves_of(house, "p1") == answers


async def test_two_processes_make_one_puzzle_and_take_one_answer(house, redis, clock, cards):
    houses = house, House(RedisStore(redis), clock, cards)
    one, other = await asyncio.gather(
        *(each.puzzles.play(Request(f"r{n}", LOBBY, f"p{n}")) for n, each in enumerate(houses))
    )
    assert one.puzzle.questions == other.puzzle.questions == (await todays(house)).questions
    clicks = await asyncio.gather(
        *(
            each.puzzles.play(Request(move, LOBBY, "p0"), Choice(move, one.question_id))
            for each, move in zip(houses, (Move.HIT, Move.STAND), strict=True)
        )
    )
    assert sorted(each.is_just_answered for each in clicks) == [False, True]
    assert clicks[0].attempt == clicks[1].attempt


async def test_an_answer_that_midnight_overtakes_is_not_taken(house, clock, monkeypatch):
    late, solve = await house.puzzles.play(Request("r1", LOBBY, "p1")), house.solutions.solve

    async def solve_until_midnight(*arguments):
        clock.now = late.puzzle.ends_at
        return await solve(*arguments)

    monkeypatch.setattr(house.solutions, "solve", solve_until_midnight)
    today = await house.puzzles.play(Request("r2", LOBBY, "p1"), Choice(Move.HIT, late.question_id))
    assert (today.attempt.answers, today.puzzle.ends_at) == ((), clock() + DAY_SECONDS)


@in_terminal
async def test_the_servers_rules_and_midnight_are_fixed_for_the_day(chat, house, clock):
    await chat.type("you", "admin set game pontoon channel")
    first = (await chat.type("p1", "puzzle")).text
    assert "Pontoon" not in first
    await chat.type("you", "admin set game pontoon")
    await chat.type("you", "admin settings timezone Asia/Tokyo")
    clock.advance(16 * 3600 - 1)
    assert (await chat.type("p2", "puzzle")).text == first
    clock.advance(1)
    assert "Daily puzzle · Pontoon · 16 Jan" in (await chat.type("p2", "puzzle")).text


@in_terminal
async def test_a_week_earns_a_title_and_a_gap_ends_the_streak(chat, house, clock):
    asked = set()
    for day in range(1, 8):
        assert "puzzle-week" not in await earned(house, "p1")
        assert f"Streak: {day} day" in (await finish(chat, "p1")).text
        asked |= set(map(Position.of, (await todays(house)).questions))
        clock.advance(DAY_SECONDS)
    assert await earned(house, "p1") == ["puzzle-week"]
    assert set(await house.puzzles.context.read(HOME, stored.PUZZLE_POSITIONS.of())) == asked
    assert len(asked) == 35
    clock.advance(DAY_SECONDS)
    assert "Streak: 1 day" in (await finish(chat, "p1")).text
    assert (await house.puzzles.context.person(HOME, "p1")).wallet is None


@in_terminal
async def test_five_best_moves_earn_a_title(chat, house):
    await chat.type("p1", "puzzle")
    puzzle = await todays(house)
    solution = await house.solutions.solve(puzzle.rules)
    for question in puzzle.questions:
        answer = await chat.type("p1", f"puzzle {solution.best(question)}")
    assert "✅ ✅ ✅ ✅ ✅\nScore: 5 of 5" in answer.text
    assert "Well played!\nThe next puzzle comes in 16 hours." in answer.text
    assert await earned(house, "p1") == ["perfect-puzzle"]


@in_terminal
async def test_only_ones_own_result_of_today_is_shared(chat, clock):
    result = await finish(chat, "p1")
    assert "your own result of today" in (await chat.click("p2", result, "Share")).text
    clock.advance(DAY_SECONDS)
    await finish(chat, "p1")
    assert "your own result of today" in (await chat.click("p1", result, "Share")).text
    assert chat.messages() == []


@in_terminal
async def test_being_forgotten_ends_the_streak_and_gives_no_second_try(chat, clock, redis):
    await finish(chat, "p1")
    assert "no second try" in (await confirm(chat, "p1", "me forget")).text
    assert "had today's try" in (await chat.type("p1", "puzzle")).text
    assert await redis.keys("*:p1") == []
    assert 0 < await redis.ttl(keys_of(HOME).declared(stored.PUZZLE_MARKER.of("p1"))) <= 16 * 3600
    clock.advance(DAY_SECONDS)
    assert "Streak: 1 day" in (await finish(chat, "p1")).text


@in_terminal
async def test_a_break_and_a_closed_channel_are_refused(chat):
    first = (await chat.type("p1", "puzzle")).last
    await chat.type("p1", "me break 1h")
    assert "on a break from blackjack" in (await chat.click("p1", first, "Stand")).text
    await chat.type("you", "admin settings channels #den")
    assert "#den" in (await chat.type("p2", "puzzle")).text


@in_terminal
async def test_damage_costs_at_most_the_day(chat, redis, clock):
    await finish(chat, "p1")
    for key in stored.PUZZLE.of(), stored.PUZZLE_POSITIONS.of(), stored.PUZZLE_TRY.of("p1"):
        await redis.hset(keys_of(HOME).declared(key), "json", "{")
    assert "had today's try" in (await chat.type("p1", "puzzle")).text
    assert "Hand 1 of 5" in (await chat.type("p2", "puzzle")).text
    clock.advance(DAY_SECONDS)
    assert "Score" in (await finish(chat, "p1")).text


@in_terminal
async def test_a_backup_keeps_the_puzzle_and_practice_of_someone_with_no_wallet(
    chat, redis, redis_url, tmp_path
):
    await chat.click("p1", (await chat.type("p1", "puzzle")).last, "Stand")
    before = [(await chat.type("p1", line)).text for line in ("practice", "puzzle", "practice")]
    await back_up(at(redis_url), tmp_path / "saved")
    await redis.flushall()
    await restore(at(redis_url), tmp_path / "saved", overwrite=False)
    assert [(await chat.type("p1", line)).text for line in ("puzzle", "practice")] == before[1:]
    assert "Hand 2 of 5" in before[1]
