"""`upcard chart`: prints the strategy chart in colour, and saves it as a picture if asked."""

from pathlib import Path

from rich.console import Console
from rich.text import Text

from bot.errors import Failure
from bot.rules_file import load_rules
from core.odds.chart import chart
from core.odds.chart_picture import draw_chart
from core.odds.solver import solve

_COLOURS = {"S": "yellow", "P": "green", "D": "cyan", "R": "red", "X": "red", "E": "magenta"}


def run(rules_file: Path | None, png: Path | None) -> None:
    strategy = chart(solve(load_rules(rules_file)))
    if png:
        try:
            png.write_bytes(draw_chart(strategy))
        except OSError as error:
            raise Failure(f"Cannot write {png}: {error.strerror}.") from error

    text = Text(strategy.as_text())
    text.highlight_regex(rf"(?m)^({'|'.join(strategy.sections)}) .*", "bold")
    for letter, colour in _COLOURS.items():
        text.highlight_regex(rf"\b{letter}[hsp]?\d?\b", f"bold {colour}")
    Console().print(text)
