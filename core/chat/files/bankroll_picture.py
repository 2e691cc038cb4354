"""Draws a chart of a person's chips over time. It is slow, so call it off the event loop."""

from collections.abc import Sequence
from datetime import UTC, datetime

from babel.dates import format_skeleton

from core.chat.text.facts import chips
from core.chat.text.locale import Locale
from core.house.model.ledger import LedgerLine
from core.odds.png import into_png

_INK = "#2b5fad"


def draw_bankroll(lines: Sequence[LedgerLine], locale: Locale) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    worth = [line.wallet for line in lines]
    first, last = (_when(each.time, locale) for each in (lines[0], lines[-1]))
    title = locale.text("Bankroll: {first} to {last}", first=worth[0], last=chips(worth[-1]))

    figure = Figure(figsize=(5, 2.8), dpi=150, layout="constrained")
    axes = figure.subplots()
    axes.plot(worth, color=_INK, linewidth=2, marker="o", markevery=[-1])
    axes.axhline(worth[0], color="grey", linewidth=1, linestyle="--")
    axes.set_title(title, loc="left", weight="bold", wrap=True)
    span = locale.text("Each round or gift, {first} to {last} UTC", first=first, last=last)
    axes.set_xlabel(span, size=9, wrap=True)
    axes.yaxis.set_major_formatter(lambda worth, _: locale.text(round(worth)))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
    return into_png(figure)


def _when(time: float, locale: Locale) -> str:
    utc = datetime.fromtimestamp(time, UTC)
    return f"{format_skeleton('MMMd', utc, locale=locale.conventions)} {utc:%H:%M}"
