import pytest

from adapters.terminal.channel import LOCAL
from adapters.terminal.keys import keys_of, with_distinct_keys
from core.chat.message import Button, Choice, Menu, Message

IN_HAND = "join 100"


@pytest.fixture(autouse=True)
def _small_cards(cards):
    cards.stack("2S 9D 3H 8C 4C 5C")


async def test_keys_and_words_answer_one_question_after_another(terminal):
    await terminal.play(IN_HAND, "puzzle")
    printed = await terminal.play("h", "balance", "stay", "nonsense", "twist", "Stand", "s")
    assert "of 5 · Streak: 1 day" in printed
    assert "Blackjack · round" not in printed
    assert (await terminal.play("v")).count("is best") == 5


@pytest.mark.parametrize("opened", ["puzzle", "practice", "practice count"])
async def test_what_an_exercise_lacks_never_reaches_a_table(terminal, house, opened):
    await terminal.play("admin set double_on none", "admin set min_bet 1", IN_HAND, opened)
    for line in "d", "double down", "i", "3", "250", "o":
        assert f"“{line}” is not on offer here" in await terminal.play(line)
    assert list((await house.store.books.holdings(LOCAL.server)).stakes.values()) == [{"you": 100}]


async def test_a_move_too_many_is_refused_and_a_whole_command_returns_to_the_table(terminal):
    await terminal.play(IN_HAND, "puzzle", *"sssss")
    assert "not on offer here" in await terminal.play("h")
    assert "2♠ 3♥ 4♣" in await terminal.play("play hit")
    assert "2♠ 3♥ 4♣ 5♣" in await terminal.play("h")


async def test_a_bare_bet_passes_once_the_puzzle_is_finished(terminal, house):
    await terminal.play("puzzle", *"sssss", "50")
    assert list((await house.store.books.holdings(LOCAL.server)).stakes.values()) == [{"you": 50}]


def test_news_takes_no_key_of_the_panel_before_it():
    panel = Message([], controls=[Menu("m", "", [Choice("1", "One")]), [Button("b", "B", key="v")]])
    news = Message([], controls=[[Button("x", "X"), Button("y", "Y", key="v")]])
    printed = [keys_of(each) for each in with_distinct_keys([panel, news])]
    assert [key.name for rows in printed for row in rows for key in row] == ["a", "v", "c", "f"]
