"""The strategy chart as a picture. Each cell has its letters, so colour is only a help."""

from textwrap import wrap
from typing import TYPE_CHECKING

from core.odds.chart import UPCARDS, Chart, Row
from core.odds.png import into_png

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLOURS = {
    "H": "#e8e8e8",
    "S": "#f6d860",
    "P": "#8fd6b4",
    "D": "#8fc4ee",
    "R": "#f0a58a",
    "E": "#dba6cf",
}
"""By a move's letter. Black reads well on all of them."""

# The unit is one cell, counted from the top left corner.
_CELL_INCHES = 0.42, 0.3
_LABEL_WIDTH = 2
_SECTION_WIDTH = _LABEL_WIDTH + len(UPCARDS)
_NOTE_LETTERS = 112


def draw_chart(chart: Chart) -> bytes:
    """A PNG."""
    # Most runs never draw a chart, and matplotlib is slow to load and large.
    from matplotlib.figure import Figure

    hard, soft, pairs = chart.sections.items()
    pairs_top = len(soft[1]) + 3.3
    legend_top = max(len(hard[1]) + 1, pairs_top + len(pairs[1])) + 1.6
    notes = [line for note in chart.notes for line in wrap(note, _NOTE_LETTERS)]
    width, height = 2 * _SECTION_WIDTH + 1, legend_top + 2 + 0.8 * len(notes)

    figure = Figure((width * _CELL_INCHES[0], height * _CELL_INCHES[1]), dpi=120)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    caption = chart.gettext("Dealer's upcard")
    _draw_section(axes, 0, 1, caption, *hard)
    _draw_section(axes, _SECTION_WIDTH, 1, caption, *soft)
    _draw_section(axes, _SECTION_WIDTH, pairs_top, caption, *pairs)
    for place, (letter, meaning) in enumerate(chart.legend.items()):
        _draw_cell(axes, 1 + 3.6 * place, legend_top, letter)
        axes.text(2.2 + 3.6 * place, legend_top + 0.5, meaning, va="center", size=11)
    axes.text(1, legend_top + 1.5, "\n".join(notes), va="top", size=11, linespacing=1.5)

    return into_png(figure)


def _draw_section(
    axes: "Axes", left: float, top: float, caption: str, title: str, rows: list[Row]
) -> None:
    left += _LABEL_WIDTH
    axes.text(left + len(UPCARDS) / 2, top - 0.3, caption, ha="center", va="center")
    for column, upcard in enumerate(UPCARDS):
        _draw_heading(axes, left + column + 0.5, top, upcard.rank)
    _draw_heading(axes, left - 0.8, top, title)
    for line, row in enumerate(rows, start=1):
        axes.text(left - 0.8, top + line + 0.5, row.label, ha="center", va="center", size=12)
        for column, cell in enumerate(row.cells):
            _draw_cell(axes, left + column, top + line, cell)


def _draw_heading(axes: "Axes", middle: float, top: float, text: str) -> None:
    axes.text(middle, top + 0.5, text, ha="center", va="center", size=12, weight="bold")


def _draw_cell(axes: "Axes", left: float, top: float, cell: str) -> None:
    from matplotlib.patches import Rectangle

    axes.add_artist(Rectangle((left, top), 1, 1, facecolor=COLOURS[cell[0]], edgecolor="white"))
    axes.text(left + 0.5, top + 0.55, cell, ha="center", va="center", size=12)
