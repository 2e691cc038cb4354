"""Draws a chart of a person's chips over time. It is slow, so call it off the event loop."""

from collections.abc import Sequence
from datetime import UTC, datetime

from babel.dates import format_skeleton

from core.chat.text.facts import chips
from core.chat.text.locale import Locale
from core.house.model.ledger import LedgerLine
from core.odds.png import into_png

_INK = "#2b5fad"
_DIGIT_WIDTH = 0.018
"""The width of a digit on the axis, as a share of the picture's width."""


def draw_bankroll(lines: Sequence[LedgerLine], locale: Locale) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    worth = [line.wallet for line in lines]
    first, last = (_when(each.time, locale) for each in (lines[0], lines[-1]))
    title = locale.text("Bankroll: {first} to {last}", first=worth[0], last=chips(worth[-1]))

    # A layout engine would double the cost. These margins hold the longest label of the axis,
    # and two lines each of title and caption.
    left = _DIGIT_WIDTH * (len(locale.text(2 * max(worth))) + 2)
    figure = Figure(figsize=(5, 3), dpi=150)
    axes = figure.add_axes((left, 0.21, 0.97 - left, 0.61))
    axes.plot(worth, color=_INK, linewidth=2, marker="o", markevery=[-1])
    axes.axhline(worth[0], color="grey", linewidth=1, linestyle="--")
    axes.set_title(title, loc="left", y=1, weight="bold", wrap=True)
    span = locale.text("Each round or gift, {first} to {last} UTC", first=first, last=last)
    axes.set_xlabel(span, size=9, wrap=True)
    axes.xaxis.set_label_coords(0.5, -0.15)
    axes.yaxis.set_major_formatter(lambda worth, _: locale.text(round(worth)))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
    return into_png(figure)


def _when(time: float, locale: Locale) -> str:
    utc = datetime.fromtimestamp(time, UTC)
    return f"{format_skeleton('MMMd', utc, locale=locale.conventions)} {utc:%H:%M}"
