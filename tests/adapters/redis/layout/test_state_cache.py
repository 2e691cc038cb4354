from adapters.redis.layout.state_cache import Recall
from core.game.actions import PlaceBet
from core.game.bets import Amounts
from core.game.rules import Rules
from core.game.state import TableState
from core.game.table import Table


def test_a_round_in_play_is_handed_back_once_and_parsed_after_that(cards):
    cards.stack("TS 9D 6H 8C")
    state, recall = TableState.new("table", Rules(), cards), Recall()
    Table(state, cards).apply(PlaceBet("p1", Amounts(100)), 0, 1000)
    text = recall.encode(state)
    assert recall.decode(text) is state
    parsed = recall.decode(text)
    assert parsed == state
    assert parsed is not state
