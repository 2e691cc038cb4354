import gc

import pytest
from matplotlib.backends.backend_agg import RendererAgg

from core.chat.files.bankroll_picture import draw_bankroll
from core.chat.text.locale import ENGLISH
from core.game.rules import Rules
from core.house.chips.ledger import LedgerLine, Movement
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
