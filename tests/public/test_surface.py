"""What the last release made public still stands. surface.py says how its listing is renewed."""

from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.public.surface import breaks, listing

SECTIONS = Path(__file__).with_name("released.txt").read_text().split("\n\n")
RELEASED = {head.strip("[]"): lines for head, *lines in map(str.splitlines, SECTIONS)}


@pytest.mark.parametrize("path", RELEASED)
def test_what_was_released_still_stands(path):
    found = list(breaks(RELEASED[path], import_module(path)))
    assert not found, "\n".join(found)


SAMPLE = """
import click, dataclasses, enum, typing
LIMIT = 1
def deal(table, seat, bet=1, *, quiet=False): ...
@dataclasses.dataclass
class Bet:
    main: int
    side: int = 0
    def total(self): ...
class Move(enum.Enum):
    HIT = 1
    STAND = 2
class Gone(LookupError): ...
class Table:
    def __init__(self): self.state = 0
class Platform(typing.Protocol):
    name: str
    async def post(self, text): ...
Action = int | str
Span = int | float
@click.command()
@click.option("--json")
def edge(): ...
"""


def breaks_after(old, new):
    def module(source):
        exec(source, names := {"__name__": __name__})
        return SimpleNamespace(**names)

    released = listing(module(SAMPLE), "LIMIT deal Bet Move Gone Table Platform Action Span edge")
    assert SAMPLE.count(old) == 1
    return list(breaks(released, module(SAMPLE.replace(old, new))))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("LIMIT", "MOST"),
        ("def deal", "def _deal"),
        ("def deal", "async def deal"),
        ("table, seat", "table"),
        ("table, seat", "table, spot"),
        ("table, seat", "seat, table"),
        ("bet=1, *", "*, bet=1"),
        ("table, seat", "table, /, seat"),
        ("bet=1", "bet"),
        ("bet=1", "pack=0, bet=1"),
        ("quiet=False", "silent=False"),
        ("quiet=False", "quiet=False, locale"),
        ("    side: int = 0\n", ""),
        ("def total", "@property\n    def total"),
        ("    STAND = 2\n", ""),
        ("LookupError", "Exception"),
        ("self.state", "self._state"),
        ("name: str", "name: str\n    locale: str"),
        ("name: str", "name: str\n    def pin(self): ..."),
        ("self, text", "self, text, private=False"),
        ("int | str", "int | bytes"),
        ("int | float", "int | float | bytes"),
        ('"--json"', '"--as-json"'),
        ('"--json"', '"--json", required=True'),
    ],
)
def test_a_break_is_found(old, new):
    assert breaks_after(old, new)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("LIMIT = 1", "LIMIT = MOST = 2"),
        ("seat, bet=1", "seat=0, bet=1, pack=0"),
        ("*, quiet=False", "quiet=False, *, locale=None"),
        ("side: int = 0", "side: int = 0\n    bonus: int = 0\n    def half(self): ..."),
        ("STAND = 2", "STAND = 2\n    SWITCH = 3"),
        ("LookupError", "KeyError"),
        ("self.state = 0", "...\n    @property\n    def state(self): ..."),
        ("Action =", "class Pinning(Platform, typing.Protocol):\n    pins: int\nAction ="),
        ("int | str", "int | str | bytes"),
        ("def edge", '@click.option("--png")\ndef edge'),
    ],
)
def test_an_addition_is_no_break(old, new):
    assert breaks_after(old, new) == []
