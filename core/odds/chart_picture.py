"""Draws the strategy chart as a picture. Cells have letters, so it can be read without colour."""

from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import TYPE_CHECKING

from core.odds.chart import Chart
from core.odds.chart_rows import Row
from core.odds.png import into_png

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLOURS = {
    "H": "#e8e8e8",
    "S": "#f6d860",
    "P": "#8fd6b4",
    "D": "#8fc4ee",
    "R": "#f0a58a",
    "X": "#f2b8c6",
    "E": "#dba6cf",
}
"""The cell colour for each move's English letter. Black text is legible on all of them."""

# The unit is one cell, counted from the top left corner.
_CELL_INCHES = 0.42, 0.3
_LABEL_WIDTH = 2
_BETWEEN_SECTIONS = 2.3
_WIDEST = 25
_LETTERS_PER_CELL = 4.5
_TITLE_LETTERS = 6


def draw_chart(chart: Chart) -> bytes:
    """Return the chart as a PNG file."""
    # Most runs never draw a chart, and matplotlib is slow to load and large.
    from matplotlib.figure import Figure

    columns = chart.columns
    colours = {entry.letter: COLOURS[english] for english, entry in chart.key.items()}
    places, bottom = _arrange(chart, len(columns))
    notes = [line for note in chart.notes for line in wrap(note, int(_WIDEST * _LETTERS_PER_CELL))]
    legend_top = bottom - 0.7
    width = max(_WIDEST, _LABEL_WIDTH + len(columns) + 1)
    legend = _arrange_legend(chart, legend_top)
    notes_top = legend[-1][1] + 1.5
    height = notes_top + 0.5 + 0.8 * len(notes)

    figure = Figure((width * _CELL_INCHES[0], height * _CELL_INCHES[1]), dpi=120)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    for (left, top), section in zip(places, chart.sections.items(), strict=True):
        _draw_section(axes, left, top, chart.caption, columns, colours, *section)
    for (left, top), (letter, meaning) in zip(legend, chart.legend.items(), strict=True):
        _draw_cells(axes, left, top, [letter], colours)
        axes.text(left + 1.2, top + 0.5, meaning, va="center", size=11)
    axes.text(1, notes_top, "\n".join(notes), va="top", size=11, linespacing=1.5)

    return into_png(figure)


def _arrange(chart: Chart, columns: int) -> tuple[list[tuple[float, float]], float]:
    """Return each section's top left corner, and the y at which the tallest stack of them ends.

    Each section goes at the foot of the stack that is shortest so far.
    """
    stacks = max(1, _WIDEST // max(_LABEL_WIDTH + columns, 8))
    feet, places = [1.0] * stacks, []
    for rows in chart.sections.values():
        stack = feet.index(min(feet))
        places.append((stack * (_WIDEST - 1) / stacks, feet[stack]))
        feet[stack] += len(rows) + _BETWEEN_SECTIONS
    return places, max(feet)


def _arrange_legend(chart: Chart, top: float) -> list[tuple[float, float]]:
    """Return each legend entry's top left corner, wrapping onto more rows where needed."""
    left, places = 1.0, []
    for meaning in chart.legend.values():
        width = 2 + len(meaning) / _LETTERS_PER_CELL
        if left + width > _WIDEST:
            left, top = 1, top + 1.3
        places.append((left, top))
        left += width
    return places


def _draw_section(
    axes: "Axes",
    left: float,
    top: float,
    caption: str,
    columns: list[str],
    colours: Mapping[str, str],
    title: str,
    rows: list[Row],
) -> None:
    left += _LABEL_WIDTH
    axes.text(left, top - 0.3, caption, va="center")
    for column, label in enumerate(columns):
        _draw_heading(axes, left + column + 0.5, top, label)
    lines = wrap(title, _TITLE_LETTERS, break_long_words=False)
    size = 12 * min(1, _TITLE_LETTERS / max(map(len, lines)))
    _draw_heading(axes, left - 0.95, top - 0.3 * (len(lines) - 1), "\n".join(lines), size)
    for line, row in enumerate(rows, start=1):
        axes.text(left - 0.95, top + line + 0.5, row.label, ha="center", va="center", size=12)
        _draw_cells(axes, left, top + line, row.cells, colours)


def _draw_heading(axes: "Axes", middle: float, top: float, text: str, size: float = 12) -> None:
    axes.text(middle, top + 0.5, text, ha="center", va="center", size=size, weight="bold")


def _draw_cells(
    axes: "Axes", left: float, top: float, cells: Sequence[str], colours: Mapping[str, str]
) -> None:
    filled = {left + column: cell for column, cell in enumerate(cells) if cell[0] in colours}
    fills = [colours[cell[0]] for cell in filled.values()]
    axes.broken_barh([(x, 1) for x in filled], (top, 1), facecolors=fills, edgecolor="white")
    for x, cell in filled.items():
        axes.text(x + 0.5, top + 0.55, cell, ha="center", va="center", size=12)
