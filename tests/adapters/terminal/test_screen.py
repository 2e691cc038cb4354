import io
import re

import pytest
from rich.cells import cell_len

from adapters.terminal.keys import keys_of
from adapters.terminal.screen import Screen
from core.chat.message import (
    Bold,
    Button,
    Cards,
    Choice,
    Menu,
    Message,
    Moment,
    Preformatted,
    Rows,
    Text,
)
from core.chat.views.buttons import MOVE_KEYS
from core.game.cards import parse_cards
from tests.adapters.messages import say

RED = "\x1b[1;31m"
HANDS = [
    [["Dealer"], [Cards([*parse_cards("TH"), None])], []],
    [["▶ p1"], [Cards(parse_cards("AS 2C 3D"))], [Bold("soft 16")], ["bet 100"], ["lost −100"]],
    [["🤖 Counter bot 2"], [Cards(parse_cards("9S 9C"))], [Bold("18")], ["bet 10"], []],
]
TABLE = Message([Rows(HANDS)], "Blackjack · round 1", controls=[[Button("hit", "Hit", key="h")]])


def printed(message, encoding="utf-8"):
    file = io.TextIOWrapper(io.BytesIO(), encoding)
    Screen(file, lambda: 0).show(message)
    return file.buffer.getvalue().decode()


@pytest.fixture
def on_a_terminal(monkeypatch):
    for name, value in {"TTY_COMPATIBLE": "1", "TERM": "xterm", "COLUMNS": "80"}.items():
        monkeypatch.setenv(name, value)


def test_a_pipe_gets_plain_aligned_lines():
    assert printed(TABLE).splitlines() == [
        "== Blackjack · round 1 ==",
        "Dealer            10♥ ▒▒",
        "▶ p1              A♠ 2♣ 3♦  soft 16  bet 100  lost −100",
        "🤖 Counter bot 2  9♠ 9♣     18       bet 10",
        "",
        "[h] Hit",
        "",
    ]


@pytest.mark.usefixtures("on_a_terminal")
@pytest.mark.parametrize("columns", [30, 50, 80])
def test_the_frame_fits_the_terminal_and_splits_no_cell(monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    text = re.sub(r"\x1b\[[\d;]*m", "", printed(TABLE))
    assert {cell_len(line) for line in text.splitlines()} == {columns}
    assert all(cell in text for cell in ("A♠ 2♣ 3♦", "soft 16", "bet 100", "lost −100"))


@pytest.mark.usefixtures("on_a_terminal")
def test_empty_cells_give_way_on_a_narrow_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    side_bets = [["↳"], [], [], ["mixed pair won 30, 21+3 lost 5"]]
    assert "↳  mixed pair" in printed(Message([Rows([*HANDS, side_bets])]))


@pytest.mark.usefixtures("on_a_terminal")
def test_red_suits_are_red_unless_colour_is_unwanted(monkeypatch):
    assert re.findall(rf"{re.escape(RED)}(\w+.)", printed(TABLE)) == ["10♥", "3♦"]
    monkeypatch.setenv("NO_COLOR", "1")
    assert not re.search(r"[\[;]3\d[;m]", printed(TABLE))


@pytest.mark.usefixtures("on_a_terminal")
def test_an_ascii_terminal_can_tell_the_suits():
    assert all(card in printed(TABLE, "ascii") for card in ("10H", "AS", "2C", "3D", "##"))


def test_text_stays_text():
    typed = "[red]:smile:\x1b]0;x\x07\x9b2J\u202e"
    blocks = [Text([[typed, Bold(typed)]], typed), Rows([[[typed]]]), Preformatted(typed)]
    text = printed(Message(blocks, typed, controls=[[Button("id", typed)]]))
    assert text.count("[red]:smile:") == 7
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(-1, "now"), (0.2, "in 1 second"), (29.9, "in 30 seconds"), (86_399, "in 24 hours")],
)
def test_a_countdown_ends_its_phrase(seconds, words):
    assert printed(say(Moment(seconds, "countdown"))) == f"{words}\n"


def test_the_longest_menu_gets_keys_that_mean_nothing_else():
    menu = Menu("id", "Pick", [Choice(str(n), str(n)) for n in range(25)])
    (keys,) = keys_of(Message([], controls=[menu]))
    assert len({key.name for key in keys} - {*MOVE_KEYS.values(), *"1234bojl?yq"}) == 25
