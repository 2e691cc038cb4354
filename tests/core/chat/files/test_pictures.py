import gc
from itertools import combinations

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg

from core.chat.files import bankroll_picture
from core.chat.files.bankroll_picture import Step, draw_bankroll, steps_of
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


def won(round_number):
    return Movement("ann", "table", "wallet", 200, "hand: win", "lobby", round=round_number)


def away(reason):
    return Movement("ann", "house", "wallet", 1, reason)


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
    lines.append(LedgerLine(331 * 86_400, won(1), 340 * 10**9, 0))
    assert draw_bankroll(lines, locale) == []
    for rules in Rules(surrender="early"), Rules(game="spanish-21"), Rules(game="pontoon"):
        assert draw_chart(chart(solved(rules), locale.translate)) == []


def test_a_prize_is_no_play_nor_is_a_grant_in_the_middle_of_a_hand():
    bet = Movement("ann", "wallet", "table", 100, "bet", "lobby")
    books = [
        (away("starting chips"), 1000, 0),
        (bet, 900, 100),
        (away("admin grant"), 5900, 100),
        (won(1), 6100, 0),
        (Movement("ann", "house", "table", 500, "prize", "lobby", slot="tournament"), 6100, 500),
    ]
    assert list(steps_of([LedgerLine(0, *each) for each in books])) == [
        Step(0, 1000, 6000, is_play=False),
        Step(1, 6000, 6100, is_play=True),
        Step(1, 6100, 6600, is_play=False),
    ]


def test_the_bankroll_tells_play_from_the_rest_and_begins_at_the_last_reset(monkeypatch):
    monkeypatch.setattr(bankroll_picture, "into_png", lambda figure: figure.axes[0])
    books = [(won(1), 50), (away("reset"), 1000), (won(2), 1100), (away("gift from"), 1600)]
    lines = [LedgerLine(0, moved, wallet, 0) for moved, wallet in books]
    axes = draw_bankroll(lines, ENGLISH)
    assert [line.get_linestyle() for line in axes.lines[:2]] == ["-", ":"]
    assert [text.get_text() for text in axes.texts] == [
        "── Play: +100",
        "···· Dailies, gifts, the shop and the like: +500",
    ]
