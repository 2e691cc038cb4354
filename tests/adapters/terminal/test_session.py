import pytest

from tests.adapters.terminal.conftest import Sitting


@pytest.mark.parametrize(
    "line",
    [
        "join 100",
        "/blackjack join 100",
        "  /BlackJack   JOIN 100 \r",
        "\ufeffjoin 100",
        "/join 100",
        "YOU:join 100",
        "@you : /blackjack bet 100",
    ],
)
async def test_a_line_means_the_same_however_it_is_typed(terminal, cards, line):
    cards.stack("AS 9D KH 7C")
    assert "@you wins 150" in await terminal.play("", " ", line)


async def test_only_you_are_an_admin_and_a_colon_in_a_value_names_nobody(terminal):
    assert "3:2 → 6:5" in await terminal.play("/blackjack-admin set blackjack_pays 6:5")
    assert "Only this server's admins" in await terminal.play("p2: admin set decks 2")
    assert "Running the house" in await terminal.play("/blackjack-admin help")
    assert "[yes] Apply" in await terminal.play("preset", "6:5")


@pytest.mark.parametrize("name", ["42", "bot", "bot:basic:1", "p.2", "", "p" * 21])
async def test_a_bad_name_is_refused(terminal, name):
    assert "cannot be a player's name" in await terminal.play(f"{name}: join 50")
    assert terminal.session.players == {"you": False}


async def test_whoever_gets_a_gift_is_a_player_but_a_number_or_a_bot_is_not(terminal):
    printed = await terminal.play("give @P2 5", "Zoë: give p2 5", "give 7 5", "give bot 5")
    assert printed.count("You gave @p2 5 chips") == 2
    assert "“7” is not a person" in printed
    assert "not bots" in printed
    assert terminal.session.players == {"you": True, "p2": False, "zoë": True}


async def test_keys_and_labels_press_the_tables_buttons(terminal, cards):
    cards.stack("2S AD 3H 7C 4C  AS 9D KH 7C")
    assert "2♠ 3♥ 4♣" in await terminal.play("join", "3", "No", "H")
    assert "balance 1,050" in await terminal.play("s", "Same  Bet")


@pytest.mark.parametrize("word", ["y", "YES", "confirm", "reset everything"])
async def test_a_question_is_confirmed_once(terminal, word):
    await terminal.play("daily", "chips reset", word)
    assert "There is no command" in await terminal.play("y")
    assert "1,000 chips" in await terminal.play("balance")


async def test_a_panel_is_one_persons_and_lasts_until_their_next_other_line(terminal):
    assert "There is no command" in await terminal.play("preset 6:5", "p2: y")
    assert "from the next round" in await terminal.play("y")
    assert "There is no command" in await terminal.play("preset 6:5", "balance", "y")


async def test_a_panel_leaves_the_tables_keys_alone(terminal, cards):
    cards.stack("AS 9D KH 7C")
    assert "@you wins 15 " in await terminal.play("join", "preset", "1")


async def test_each_result_shows_once(terminal, cards):
    cards.stack("AS 9D KH 7C  TS 9H 8H TC")
    printed = await terminal.play("join 100", "b", "?", "s", "leave")
    assert [printed.count(result) for result in ("wins 150", "loses 100", "to act")] == [1, 1, 1]


async def test_a_burst_of_changes_prints_one_table_and_asking_prints_it_again(terminal):
    assert (await terminal.play("bots add 3")).count("Place your bets") == 1
    assert (await terminal.play("table")).count("Place your bets") == 1


async def test_a_kept_bet_is_dealt_before_the_next_line_is_read(terminal, cards):
    cards.stack("TS 9D KH TC  5S 5H 6D 5D")
    printed = await terminal.play("join 100", "p2: bet 50", "leave", "p2: balance")
    assert printed.index("wins 100") < printed.index("@p2 to act") < printed.index("> p2: balance")


async def test_timers_print_one_ping_and_one_notice(terminal, cards, clock):
    cards.stack("TS 9H 5D  6S 9C 7D")
    await terminal.play("p2: join", "join 10", "p2: bet 10")
    clock.advance(16)
    assert await terminal.catch_up() == "@p2, the table is waiting for you.\n"
    clock.advance(15)
    assert "timed out" in await terminal.catch_up()
    assert await terminal.catch_up() == ""


async def test_a_second_terminal_follows_the_table(terminal, house, cards):
    cards.stack("2S 9D 3H 7C 4C")
    await terminal.play("join 100")
    other = Sitting(house)
    assert "2♠ 3♥" in await other.catch_up()
    await other.play("h")
    assert "2♠ 3♥ 4♣" in await terminal.catch_up()


@pytest.mark.parametrize("word", ["quit", "EXIT", "q"])
async def test_nothing_is_read_after_quit(terminal, word):
    assert await terminal.play(word, "join 50") == f"> {word}\n"


async def test_an_endless_line_is_refused_as_one_line(terminal):
    printed = await terminal.play("x" * 200_000, "balance")
    assert printed.count("too long") == 1
    assert "You have 1,000 chips" in printed
    assert len(printed) < 500


async def test_a_lobbys_keys_and_a_tournaments_work_side_by_side(terminal):
    await terminal.play("admin tournament open", "admin lobby")
    assert "You are in" in await terminal.play("+")
    assert "Solo blackjack" in await terminal.play("p2: 0")
