import pytest

from adapters.terminal.channel import LOCAL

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
