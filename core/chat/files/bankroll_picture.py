"""A person's chips over time, as a picture. Slow, so it is drawn off the event loop."""

from collections.abc import Sequence
from datetime import UTC, datetime

from core.house.chips.ledger import LedgerLine
from core.odds.png import into_png

_INK = "#2b5fad"


def draw_bankroll(lines: Sequence[LedgerLine]) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    worth = [line.wallet for line in lines]
    first, last = (datetime.fromtimestamp(line.time, UTC) for line in (lines[0], lines[-1]))

    figure = Figure(figsize=(5, 2.8), dpi=150, layout="constrained")
    axes = figure.subplots()
    axes.plot(worth, color=_INK, linewidth=2, marker="o", markevery=[-1])
    axes.axhline(worth[0], color="grey", linewidth=1, linestyle="--")
    axes.set_title(f"Bankroll: {worth[0]:,} to {worth[-1]:,} chips", loc="left", weight="bold")
    axes.set_xlabel(f"Each round or gift, {first:%d %b %H:%M} to {last:%d %b %H:%M} UTC")
    axes.yaxis.set_major_formatter("{x:,.0f}")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.25)
    return into_png(figure)
