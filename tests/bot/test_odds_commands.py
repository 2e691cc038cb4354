import json

import pytest
from click.testing import CliRunner

from bot.cli import upcard
from bot.typed_hand import cards_for_total
from core.game.hand import total_of
from tests.core.odds.figures import solved


@pytest.fixture
def run(tmp_path, monkeypatch):
    for command in ("edge", "advise", "chart"):
        monkeypatch.setattr(f"bot.commands.{command}.solve", solved)

    def run(line, rules=""):
        (tmp_path / "rules.toml").write_text(rules)
        return CliRunner().invoke(upcard, [*line.split(), "--rules", str(tmp_path / "rules.toml")])

    return run


def test_edge_keeps_the_side_bets_apart(run):
    figures = json.loads(run("edge --json").stdout)
    assert figures["house_edge_percent"] == pytest.approx(0.3303, abs=1e-4)
    assert figures["side_bets_percent"] == pytest.approx(
        {"pairs": 6.1093, "21+3": 4.621, "insurance": 7.3955}, abs=1e-4
    )


def test_edge_says_who_wins(run):
    assert "Players lose about 3.3 chips" in run("edge").stdout
    assert "Players win" in run("edge", 'blackjack_pays = "2:1"\nmax_hands = 1').stdout


@pytest.mark.parametrize(
    "cards", ["T 6", "10 6", "k 6", "6,Q", "10h 6♣", "T6", "106", "K+6", "Th6c"]
)
def test_advise_reads_cards_as_people_type_them(run, cards):
    advice = json.loads(run(f"advise {cards} --dealer j --json").stdout)
    assert advice["best"] == "surrender"
    assert advice["ev"] == pytest.approx(
        {"surrender": -0.5, "hit": -0.5347, "stand": -0.5410, "double": -1.0694}, abs=1e-4
    )


@pytest.mark.parametrize(
    ("typed", "cards"), [("A7", "A 7"), ("88", "8 8"), ("A+A", "A A"), ("1010", "T T")]
)
def test_advise_reads_cards_that_are_written_together(run, typed, cards):
    advice = run(f"advise {typed} --dealer 9")
    assert (advice.exit_code, advice.output) == (0, run(f"advise {cards} --dealer 9").output)


@pytest.mark.parametrize(
    ("total", "cards"), [("soft 18", "A 7"), ("16", "T 6"), ("H11", "6 5"), ("12 hard", "9 3")]
)
def test_advise_says_which_cards_it_assumes_for_a_total(run, total, cards):
    assert run(f"advise {total} --dealer 9").stdout.startswith(f"Assuming the cards {cards}.")
    as_json = run(f"advise {total} --dealer 9 --json")
    assert as_json.stdout == run(f"advise {cards} --dealer 9 --json").stdout
    assert cards in as_json.stderr


def test_the_cards_assumed_make_the_total():
    for kind, least in (("hard", 4), ("soft", 12)):
        for total in range(least, 22):
            assert total_of(cards_for_total(f"{kind} {total}")) == (total, kind == "soft")


def test_advise_shows_the_offer_and_then_the_turn(run):
    lines = run("advise 6 5 --dealer a").stdout.splitlines()
    assert [line.split()[0] for line in lines if line.endswith("best")] == ["decline", "hit"]


def test_advise_weighs_even_money_for_a_blackjack(run):
    advice = json.loads(run("advise A K --dealer A --json").stdout)
    assert (advice["best"], advice["ev"]["even-money"]) == ("decline", 1)


def test_advise_surrenders_early_where_there_is_no_peek(run):
    rules = 'hole_card = "european"\nsurrender = "early"\nmax_hands = 1'
    advice = json.loads(run("advise T 4 --dealer A --json", rules).stdout)
    assert (advice["best"], advice["ev"]["surrender"]) == ("surrender", -0.5)


@pytest.mark.parametrize(
    ("line", "rules", "reason"),
    [
        ("T 6 9 --dealer 5", "", "bust at 25"),
        ("T 6 5 --dealer A", "", "21 stands by itself"),
        ("A K --dealer 5", "", "is a blackjack"),
        ("2 2 3 3 4 --dealer 5", "charlie = 5", "make a charlie"),
        ("2 2 3 3 4 4 --dealer 5", "charlie = 5", "No hand goes past 5 cards"),
        ("A A A A --dealer A", "decks = 1", "5 aces, and the shoe holds only 4"),
        ("T --dealer 5", "", "at least two cards"),
        ("T 11 --dealer 5", "", "'11' is not a card"),
        ("soft 9 --dealer 5", "", "from 12 to 21, not 9"),
        ("T 6 --dealer 5,6", "", "shows one card"),
    ],
)
def test_advise_refuses_with_the_reason(run, line, rules, reason):
    result = run(f"advise {line} --json", rules)
    assert (result.exit_code, result.stdout) == (1, "")
    assert reason in result.stderr


def test_chart_prints_and_saves_a_picture(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "8+8   P  P  P" in run("chart --png chart.png").stdout
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")


def test_chart_names_a_picture_that_it_cannot_write(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bot.commands.chart.draw_chart", lambda chart: b"")
    result = run("chart --png missing/chart.png")
    assert result.exit_code == 1
    assert "Cannot write missing" in result.stderr


def test_simulate_prints_only_json(run):
    result = run("simulate --rounds 0.4k --seed 3 --strategy Counter --json", "max_hands = 1")
    figures = json.loads(result.output)
    assert abs(figures["house_edge_percent"]) < 4 * figures["standard_error_percent"]
    assert figures["rounds"] == 400
    assert figures["rounds_per_second"] > 0


SPANISH, EXPOSED, PONTOON = (
    f"game = {name}" for name in ("Spanish 21", "double_exposure", "pontoon")
)


@pytest.mark.parametrize(
    ("rules", "line", "best", "ev"),
    [
        (SPANISH, "7S 8S --dealer 4", "hit", -0.279873),
        (SPANISH, "7H 8C --dealer 4", "stand", -0.287426),
        (SPANISH, "7 8 --dealer 4", "stand", -0.287426),
        (SPANISH, "5 6 4 --dealer T --doubled", "rescue", -1),
        (EXPOSED, "T 6 --dealer T,2", "stand", -0.038548),
        (EXPOSED, "T 9 --dealer K+Q", "hit", -0.83248),
        (EXPOSED, "5 6 --dealer 16", "double", 0.986548),
        (PONTOON, "T 4", "hit", -0.45787),
        (PONTOON, "A 2 7 --doubled", "hit", 0.986194),
    ],
)
def test_advise_takes_any_game(run, rules, line, best, ev):
    answer = json.loads(run(f"advise {line} --json", rules).stdout)
    assert (answer["best"], answer["ev"][best]) == (best, pytest.approx(ev, abs=1e-6))


@pytest.mark.parametrize(
    ("rules", "line", "told"),
    [
        ("", "advise T 6", "The dealer shows one card"),
        ("", "advise 5 6 4 --dealer T --doubled", "a doubled hand stands by itself"),
        (SPANISH, "advise 5 6 --dealer T --doubled", "at least three"),
        (EXPOSED, "advise T 6 --dealer T", "shows two cards"),
        (EXPOSED, "advise T 6 --dealer A,K", "the dealer's blackjack ends the round"),
        (PONTOON, "advise T 6 --dealer T", "leave out --dealer"),
        (PONTOON, "advise 2 3 4 5 6", "the hand is a five-card trick"),
        (PONTOON, "simulate --strategy counter", "classic blackjack alone"),
        (PONTOON + "\ncharlie = 5", "edge", "Pontoon, charlie can only be 0, not 5"),
        (SPANISH, "play --cards KS,TD", "TD, which is not in the pack of spanish-21"),
    ],
)
def test_what_does_not_fit_the_game_is_refused(run, rules, line, told):
    result = run(line, rules)
    assert result.exit_code == (2 if line == "advise T 6" else 1)
    assert told in result.stderr
