import json
import re

import pytest
from click.testing import CliRunner

from bot.cli import upcard
from core.chat.files.shoe_file import MAX_BYTES
from tests.core.game.shoes import play_shoe


@pytest.fixture
def record():
    return play_shoe(3, penetration=0.2)


@pytest.fixture
def verify(tmp_path):
    def run(content):
        path = tmp_path / "shoe.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        result = CliRunner().invoke(upcard, ["verify", str(path)], catch_exceptions=False)
        assert len(result.output) < 600
        return result.exit_code, result.output

    return run


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_a_true_record_checks_out_however_it_was_saved(verify, record, encoding, line_end):
    text = json.dumps(record, indent=4, sort_keys=True, ensure_ascii=False)
    code, output = verify(text.replace("\n", line_end).encode(encoding))
    assert (code, output[:18]) == (0, "Shoe 1 checks out.")
    assert record["shoe"]["commitment"] in output


def test_the_first_difference_is_named(verify, record):
    entry = record["rounds"][1]["log"][2]
    true, entry["card"] = entry["card"], "KH"
    record["shoe"]["cards_dealt"] += 1
    assert verify(record) == (
        1,
        "Error: Round 2 differs at entry 3: the record has “Seat 1 gets KH”, "
        f"but the replay has “Seat 1 gets {true}”.\n",
    )


def test_another_seed_is_named(verify, record):
    record["shoe"]["seed"] = "0" * 64
    code, output = verify(record)
    assert (code, "The seed does not match the fingerprint" in output) == (1, True)


def test_a_round_that_stops_early_is_named(verify, record):
    log = record["rounds"][0]["log"]
    del log[[entry["kind"] for entry in log].index("decision") :]
    assert verify(record) == (1, "Error: The record of round 1 stops before the round is over.\n")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: "", "cut short"),
        (lambda text: text[: len(text) // 2], "cut short"),
        (lambda text: "[" * 100_000, "not JSON"),
        (lambda text: "[]", "not a shoe's record"),
        (lambda text: text.replace('"format": 1', '"format": 3', 1), "newer format"),
        (lambda text: text.replace('"decks": 1', '"decks": 9', 1), "shoe.decks"),
        (lambda text: text.replace('"seed"', '"\\u001b[2J' + "x" * 999 + '"'), "not a shoe's"),
        (lambda text: text.replace('"log": [', '"log": [' + "0," * 500_000), "rounds.0.log.0"),
        (lambda text: text + " " * MAX_BYTES, "too large"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(verify, record, spoil, cause):
    code, output = verify(spoil(json.dumps(record)).encode())
    assert (code, cause in output, "\x1b" in output) == (1, True, False)


@pytest.mark.parametrize("number", ["-1", str(2**53 - 1), "9" * 400, "9" * 4300, "1e999", "NaN"])
def test_any_absurd_number_fails_in_a_few_words(verify, number):
    text = json.dumps(play_shoe(3, players=1, penetration=0))
    for found in re.finditer(r'(?<=": )\d[\d.]*', text):
        forged = text[: found.start()] + number + text[found.end() :]
        assert verify(forged.encode())[0] == 1, text[found.start() - 20 : found.end()]
