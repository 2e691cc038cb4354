"""Draws a chart of a person's chips over time. It is slow, so call it off the event loop."""

import math
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import NamedTuple

from babel.dates import format_skeleton

from core.chat.text.catalogue import Phrase, Signed
from core.chat.text.facts import chips
from core.chat.text.locale import Locale
from core.house.model.ledger import LedgerLine, Movement
from core.odds.png import into_png

_INK = "#2b5fad"
_DIGIT_WIDTH = 0.018
"""The width of a digit on the axis, as a share of the picture's width."""


class _Trace(NamedTuple):
    """How the steps of one kind are drawn, and named in the legend."""

    is_play: bool
    colour: str
    style: str
    sample: str
    label: Phrase


_TRACES = (
    _Trace(True, _INK, "-", "──", Phrase("Play: {net}")),
    _Trace(False, "#a85a00", ":", "····", Phrase("Dailies, gifts, the shop and the like: {net}")),
)


class Step(NamedTuple):
    """One change in a person's bankroll."""

    rounds: int
    """How many rounds have been played once the step is taken. Only play adds to it."""
    before: int
    after: int
    is_play: bool


def steps_of(lines: Sequence[LedgerLine]) -> Iterator[Step]:
    """Yield a step for each round, and for each change that is not play. Lines are oldest first."""
    rounds, before = 0, _worth(lines[0])
    for _, alike in groupby(lines[1:], lambda line: _occasion(line.movement)):
        *_, last = alike
        moved, after = last.movement, _worth(last)
        if moved.round or after != before:
            rounds += bool(moved.round)
            yield Step(rounds, before, after, is_play=bool(moved.round))
        before = after


def draw_bankroll(lines: Sequence[LedgerLine], locale: Locale) -> bytes:
    """Draw play as a line, and all else as dotted jumps. The picture begins at the last reset."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    resets = [index for index, line in enumerate(lines) if line.movement.reason == "reset"]
    lines = lines[max(resets, default=0) :]
    steps, worth = list(steps_of(lines)), [*map(_worth, lines)]
    first, last = (_when(each.time, locale) for each in (lines[0], lines[-1]))
    title = locale.text("Bankroll: {first} to {last}", first=worth[0], last=chips(worth[-1]))

    # A layout engine would double the cost. These margins hold the longest label of the axis,
    # and two lines each of title, caption and legend.
    left = _DIGIT_WIDTH * (len(locale.text(2 * max(worth))) + 2)
    figure = Figure(figsize=(5, 3.5), dpi=150)
    axes = figure.add_axes((left, 0.32, 0.97 - left, 0.53))
    for trace in _TRACES:
        if own := [step for step in steps if step.is_play == trace.is_play]:
            axes.plot(*_path(own), color=trace.colour, linestyle=trace.style, linewidth=2)
            net = Signed(sum(step.after - step.before for step in own))
            # Plain text, since a legend would keep the pixels in memory until the next GC.
            words = locale.text([trace.sample, " ", trace.label.given(net=net)])
            place = 0.03, 0.085 if trace.is_play else 0.025
            axes.text(*place, words, color=trace.colour, size=10, transform=figure.transFigure)
    axes.plot(steps[-1].rounds if steps else 0, worth[-1], marker="o", color=_INK)
    axes.set_title(title, loc="left", y=1, weight="bold", wrap=True)
    span = locale.text("Rounds, {first} to {last} UTC", first=first, last=last)
    axes.set_xlabel(span, size=9, wrap=True)
    axes.xaxis.set_label_coords(0.5, -0.15)
    axes.yaxis.set_major_formatter(lambda worth, _: locale.text(round(worth)))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
    return into_png(figure)


def _path(steps: Sequence[Step]) -> tuple[list[float], list[float]]:
    """Return the x and y of a line through the steps, with a gap where two do not meet."""
    points: list[tuple[float, float]] = []
    for step in steps:
        start = step.rounds - step.is_play, step.before
        if points[-1:] != [start]:
            points += [(math.nan, math.nan), start]
        points.append((step.rounds, step.after))
    return [x for x, _ in points], [y for _, y in points]


def _worth(line: LedgerLine) -> int:
    return line.wallet + line.staked


def _occasion(moved: Movement) -> tuple[str, str, int]:
    """Return a key that one round's settlements share, as do all movements away from a table."""
    return moved.channel, moved.slot, moved.round


def _when(time: float, locale: Locale) -> str:
    utc = datetime.fromtimestamp(time, UTC)
    return f"{format_skeleton('MMMd', utc, locale=locale.conventions)} {utc:%H:%M}"
