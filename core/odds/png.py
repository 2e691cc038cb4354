"""Converts a matplotlib figure to a PNG file."""

from io import BytesIO
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def into_png(figure: "Figure") -> bytes:
    """Return the figure as a PNG, and clear it to free its pixels without waiting for the GC."""
    picture = BytesIO()
    figure.savefig(picture, format="png")
    figure.clear()
    return picture.getvalue()
