"""Draws a server's chips and rounds, day by day. It is slow, so call it off the event loop."""

from itertools import accumulate

from babel.dates import format_skeleton
from babel.numbers import format_compact_decimal

from core.chat.text.locale import Locale
from core.house.servers.overview import Economy
from core.odds.png import into_png

_CHIPS_INK, _ROUNDS_INK = "#2b5fad", "#a85a00"
_LETTER_WIDTH = 0.018
"""The width of a letter on an axis, as a share of the picture's width."""
_FEWEST_DAYS = 7
"""How many days the picture has room for at least, so that a new server's bars are not huge."""


def draw_overview(economy: Economy, locale: Locale) -> bytes:
    """Draw all chips as a line, above a bar for each day's rounds."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    days = economy.days
    # A day's bar stands between two points of the line: the chips at its start and at its end.
    chips = list(accumulate((day.change for day in days), initial=economy.chips - economy.change))
    rounds = [day.rounds for day in days]
    locator = MaxNLocator(3, integer=True, steps=[1, 2, 5, 10])
    ticks = [
        {tick: _short(tick, locale) for tick in locator.tick_values(0, max(1, *values))}
        for values in (chips, rounds)
    ]

    # A layout engine would double the cost. The margin holds the longest label of either axis.
    left = _LETTER_WIDTH * (max(len(label) for each in ticks for label in each.values()) + 2)
    figure = Figure(figsize=(5, 3), dpi=150)
    upper = figure.add_axes((left, 0.53, 0.92 - left, 0.36))
    lower = figure.add_axes((left, 0.11, 0.92 - left, 0.26))
    edges = [index - 0.5 for index in range(len(chips))]
    upper.plot(edges, [*map(float, chips)], color=_CHIPS_INK, linewidth=2, clip_on=False)
    lower.vlines(range(len(days)), 0, rounds, color=_ROUNDS_INK, linewidth=6)
    titles = locale.text("All chips"), locale.text("Rounds a day")
    for axes, title, labels in zip((upper, lower), titles, ticks, strict=True):
        axes.set_title(title, loc="left", y=1, weight="bold", size=11)
        axes.set_yticks(list(labels), labels.values())
        axes.set(xlim=(-0.5, max(_FEWEST_DAYS, len(days)) - 0.5), ylim=(0, max(labels)), xticks=[])
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", alpha=0.25)
    weekly = range(len(days) - 1, -1, -7 if len(days) > _FEWEST_DAYS else -2)
    dates = [format_skeleton("MMMd", days[each].date, locale=locale.conventions) for each in weekly]
    lower.set_xticks(weekly, dates, size=9)
    return into_png(figure)


def _short(number: float, locale: Locale) -> str:
    return format_compact_decimal(int(number), locale=locale.conventions, fraction_digits=1)
