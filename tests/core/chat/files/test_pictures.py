import gc
from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg

from core.chat.files import bankroll_picture
from core.chat.files.bankroll_picture import draw_bankroll
from core.chat.text.languages import LOCALES
from core.chat.text.locale import ENGLISH
from core.game.rules import Rules
from core.house.model.ledger import LedgerLine, Movement
from core.odds import chart_picture
from core.odds.chart import chart
from core.odds.chart_picture import draw_chart
from tests.core.odds.figures import solved


def a_bankroll():
    daily = Movement("ann", "house", "wallet", 100, "daily")
    return draw_bankroll(
        [LedgerLine(day * 86_400, daily, day * 100, 0) for day in (1, 2, 3)], ENGLISH
    )


def a_chart():
    return draw_chart(chart(solved(Rules())))


def renderers():
    return sum(type(each) is RendererAgg for each in gc.get_objects())


@pytest.mark.parametrize("draw", [a_bankroll, a_chart])
def test_a_picture_frees_its_pixels_without_the_collector(draw):
    gc.collect()
    gc.disable()
    try:
        before = renderers()
        assert draw().startswith(b"\x89PNG")
        assert renderers() == before
    finally:
        gc.enable()


def misplaced_words(figure):
    """Those that leave the picture, or lie on others. A letter that the font lacks warns."""
    (axes,), renderer = figure.axes, FigureCanvasAgg(figure).get_renderer()
    figure.draw_without_rendering()
    bottom, top = axes.get_ylim()
    ticks = [
        t for t in axes.get_yticklabels() if axes.axison and bottom <= t.get_position()[1] <= top
    ]
    texts = [*axes.texts, *ticks, axes.xaxis.label, axes._left_title]
    boxes = [(t.get_text(), t.get_window_extent(renderer)) for t in texts if len(t.get_text()) > 3]
    inside = figure.bbox.contains
    return [text for text, box in boxes if not (inside(*box.p0) and inside(*box.p1))] + [
        (one, other) for (one, a), (other, b) in combinations(boxes, 2) if a.overlaps(b)
    ]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("locale", LOCALES.values(), ids=list(LOCALES))
def test_every_languages_words_fit_its_pictures(locale, monkeypatch):
    for module in bankroll_picture, chart_picture:
        monkeypatch.setattr(module, "into_png", misplaced_words)
    daily = Movement("ann", "house", "wallet", 100, "daily")
    lines = [LedgerLine(day * 86_400, daily, day * 10**9, 0) for day in (270, 330)]
    assert draw_bankroll(lines, locale) == []
    for rules in Rules(surrender="early"), Rules(game="spanish-21"), Rules(game="pontoon"):
        assert draw_chart(chart(solved(rules), locale.translate)) == []
