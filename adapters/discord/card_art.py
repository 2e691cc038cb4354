"""Paints the cards' emojis. Shown 22 pixels high, each has room for one rank and one suit."""

import io
import math

from PIL import Image, ImageDraw, ImageFont

from core.game.cards import Card

SIZE = 128
_CANVAS = 512  # Painted large and scaled down, which smooths the edges.
_RANK_FOOT = 70, 280
_SUIT_X, _SUIT_Y, _SUIT_RADIUS = 364, 386, 80
_WHITE, _EDGE, _BLACK, _RED, _BLUE = "#ffffff", "#6d7178", "#16181c", "#d0142c", "#2a56b8"

_Points = list[tuple[float, float]]


def paint(card: Card | None) -> bytes:
    """Return a PNG of the card's face, or of a card's back if `card` is None."""
    image = Image.new("RGBA", (_CANVAS, _CANVAS))
    pen = ImageDraw.Draw(image)
    # White stands out on a dark theme, and the edge does on a light one.
    pen.rounded_rectangle((32, 12, 479, 499), 60, fill=_WHITE, outline=_EDGE, width=16)
    if card is None:
        _paint_back(pen)
    else:
        _paint_face(pen, card)
    png = io.BytesIO()
    image.resize((SIZE, SIZE), Image.Resampling.BOX).save(png, "PNG")
    return png.getvalue()


def _paint_back(pen: ImageDraw.ImageDraw) -> None:
    pen.rounded_rectangle((72, 52, 439, 459), 30, fill=_BLUE)
    for offset in (-120, 0, 120):
        pen.line([(128, 296 + offset), (256, 216 + offset), (384, 296 + offset)], _WHITE, 20)


def _paint_face(pen: ImageDraw.ImageDraw, card: Card) -> None:
    ink = _RED if card.is_red else _BLACK
    # The rank is what counts in blackjack, so it gets most of the room.
    font = ImageFont.load_default(316)
    rank = card.rank.replace("T", "10")
    pen.text(_RANK_FOOT, rank, ink, font, anchor="ls", stroke_width=11)
    for shape in _suit_shapes(card.suit):
        pen.polygon(
            [(_SUIT_X + x * _SUIT_RADIUS, _SUIT_Y + y * _SUIT_RADIUS) for x, y in shape], ink
        )


def _suit_shapes(suit: str) -> list[_Points]:
    """Return the polygons of a suit's symbol.

    They are centred on the origin and reach about one unit to each side. y grows downwards.
    """
    stem: _Points = [(0, 0), (0.12, 0.7), (0.42, 1), (-0.42, 1), (-0.12, 0.7)]
    heart = _heart()
    match suit:
        case "H":
            return [heart]
        case "D":
            return [[(0, -1), (0.88, 0), (0, 1), (-0.88, 0)]]
        case "S":
            return [[(x * 0.95, -y * 0.82 - 0.2) for x, y in heart], stem]
        case _:
            leaves = [_disc(0, -0.55, 0.45), _disc(-0.6, 0.2, 0.45), _disc(0.6, 0.2, 0.45)]
            return [*leaves, _disc(0, 0, 0.25), stem]


def _heart() -> _Points:
    """Return a heart's outline: two lobes, each just over half a circle, that meet in a point."""
    arc = [math.radians(degrees) for degrees in range(-165, 45, 5)]
    right = [(0.51 + 0.53 * math.cos(angle), -0.4 + 0.53 * math.sin(angle)) for angle in arc]
    return [*right, (0, 1), *[(-x, y) for x, y in reversed(right)]]


def _disc(x: float, y: float, radius: float) -> _Points:
    circle = [math.radians(degrees) for degrees in range(0, 360, 6)]
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in circle]
