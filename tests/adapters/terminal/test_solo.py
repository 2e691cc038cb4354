from adapters.terminal.channel import LOCAL
from adapters.terminal.leaving import leave_table
from tests.adapters.terminal.conftest import Sitting

SMALL = "2S 9D 3H 8C 4C 5C"


async def test_its_keys_outlast_other_commands_and_other_peoples_play(terminal, cards):
    cards.stack(SMALL)
    await terminal.play("solo 100")
    cards.stack("TS 9H 6D 8D")
    await terminal.play("p2: join 50", "balance")
    assert "2♠ 3♥ 4♣" in await terminal.play("h")


async def test_a_bet_in_words_means_the_channel_and_then_so_do_the_keys(terminal, cards):
    cards.stack(SMALL)
    assert (
        "Solo" not in (await terminal.play("solo", "bet 100")).split("> bet 100")[1].split("[")[0]
    )
    assert "== Blackjack · round 1" in await terminal.play("h")


async def test_a_hand_waits_for_the_next_sitting(terminal, house, cards):
    cards.stack(SMALL)
    await terminal.play("solo 100")
    await leave_table(house, LOCAL, ["you"])
    assert "2♠ 3♥" in await Sitting(house).play("solo")


async def test_a_key_that_it_lacks_does_not_bet_at_the_channels_table(terminal, house):
    await terminal.play("admin set min_bet 1", "admin chips set @you 20", "p2: join", "solo")
    assert "no key “4”" in await terminal.play("4")
    assert (await house.store.books.holdings(LOCAL.server)).stakes == {}


async def test_its_keys_replace_those_of_the_screen_that_opened_it(terminal):
    assert "Solo Spanish 21" in await terminal.play("help", "0", "c")
