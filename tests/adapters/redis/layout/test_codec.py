"""What format 3 stores for rounds, shoes, history and ledgers. The texts here are never renewed."""

import json
from dataclasses import fields, replace

import pytest

from adapters.redis.layout import codec, compression, ledger_lines
from adapters.redis.layout.keys import keys_of
from core.game.cards import DECK
from core.game.events import RoundEnded, ShoeRetired
from core.game.games import GAMES
from core.house.model.history import PastRound
from core.house.model.ledger import LedgerLine, Movement
from core.house.store import stored
from core.house.store.errors import Unreadable
from core.house.store.request import Request
from tests.core.game.casino import Casino
from tests.core.house.conftest import HOME, LOBBY

KEYS = keys_of(HOME)
ROUND = (
    "SKhNAtEW7dTRCQIxDIDhXZwgTZM2WcHXmyA27QS+ubxyyEGhSoU7UHCBkAT+77ZRfQ091s86k6hTaBisWEsIkVtz5Cqc"
    "iTHTBciIJAVnS5lqFEUAZq1SCjpN1Q3/uH877kdd83Gf4msKBrP1k9m7wrFepT0c6+7fAIcsb+AYPP089/RjmLkD3bVh"
    "gw=="
)
SHOE = (
    "SKhNAtEWpdW7EQIwDAPQlRxHdpxxHH8moOPYnVTQckepQiqfnh+qH+MnrNV2YjQPD29lmtKdLGWyILxwCA6YjhTXhZq2"
    "mUhkl0Vw4ot9JC2OtFPa+055IGgHG5PWqnk7cNczwS1JPl0KdoMfsPX67yxebyUXSVU="
)
RULES = {
    **{"game": "classic", "decks": 6, "penetration": 0, "dealer_hits_soft_17": False},
    **{"blackjack_pays": "3:2", "hole_card": "peek", "double_on": "any", "max_hands": 4},
    **{"double_after_split": True, "resplit_aces": False, "hit_split_aces": False, "charlie": 0},
    **{"surrender": "late", "insurance": True, "side_bets": ["pairs", "21+3"], "hints": True},
    **{"min_bet": 10, "max_bet": 500, "seats": 7, "bet_seconds": 20, "turn_seconds": 30},
    "pace": "turns",
}
LINES = {
    '"wt",10,0,"lobby"]': Movement("p1", "wallet", "table", 10, "bet", "lobby"),
    '"ht",5,"pairs: mixed pair","",3,"solo:ab"]': Movement(
        "p1", "house", "table", 5, "pairs: mixed pair", round=3, slot="solo:ab"
    ),
    '"wh",0,"forgotten"]': Movement("p1", "wallet", "house", 0, "forgotten"),
    '"hw",7,"gift from","a",1,"b",{"note":"é\\"]","about":"p2"}]': Movement(
        "p1", "house", "wallet", 7, "gift from", "a", 'é"]', "p2", 1, "b"
    ),
}


def one_round(game="classic"):
    """Return the records of a round and of its shoe."""
    casino = Casino(game=game, penetration=0)
    casino.bet("p1", 10)
    while casino.waiting_for:
        casino.play(next(move for move in ("decline", "stand", "hit") if move in casino.moves()))
    return casino.all(RoundEnded)[0].record, casino.all(ShoeRetired)[0].shoe


def test_a_stored_round_and_shoe_keep_their_meaning_whatever_the_defaults_become():
    round_, shoe = codec.decode_record(stored.ROUND, ROUND), codec.decode_record(stored.SHOE, SHOE)
    assert round_.rules.model_dump(mode="json") == RULES
    assert (round_.shoe, round_.settled(1)[0].stake) == (shoe.commitment, 10)
    assert shoe.pack == "".join(rank + suit for suit in "SHDC" for rank in "A23456789TJQK")


@pytest.mark.parametrize("game", GAMES)
def test_records_are_small_and_read_back_whole_in_either_shape(game):
    for declaration, record in zip((stored.ROUND, stored.SHOE), one_round(game), strict=True):
        text, plain = codec.encode(declaration, record), declaration.type.dump_json(record).decode()
        assert len(text) < 350
        assert DECK.encode() not in compression.decompress(text)
        assert codec.decode_record(declaration, text) == record
        assert codec.decode_record(declaration, plain) == record


@pytest.mark.parametrize("text", [ROUND[:-4], ROUND[:40] + "A" + ROUND[41:], ROUND[1:], "é", SHOE])
def test_a_damaged_round_is_reported_as_damage(text):
    with pytest.raises(Unreadable):
        codec.decode_record(stored.ROUND, text)


def test_a_history_is_stored_as_arrays_and_may_also_hold_objects():
    past = PastRound(table="t", number=2, channel="c", time=3.5, seat=4, staked=5, net=-6)
    array = '["t",2,"c",3.5,4,5,-6,""]'
    assert codec.encode(stored.HISTORY, past) == array
    before_format_3 = {name: value for name, value in past._asdict().items() if value}
    entries = codec.decode_entries(stored.HISTORY, [array, "[1]", json.dumps(before_format_3)])
    assert [entry for _, entry in entries] == [past, past]


@pytest.mark.parametrize(("end", "movement"), LINES.items())
def test_a_ledger_line_keeps_its_columns(end, movement):
    assert ledger_lines.encode_after_balances(movement, 1.2344) == "1.234," + end
    text, line = "[8,9,1.234," + end, LedgerLine(1.234, movement, wallet=8, staked=9)
    assert ledger_lines.decode("p1", text) == line
    assert ledger_lines.decode("p1", ledger_lines.as_object("p1", text)) == line


def test_every_field_of_a_movement_is_among_those_lines():
    assert all(any(getattr(it, each.name) for it in LINES.values()) for each in fields(Movement))


def test_each_reason_keeps_its_code():
    lines = [ledger_lines.decode("p1", f'[0,0,0,"tw",1,{code}]') for code in range(10)]
    assert ",".join(line.movement.reason.removeprefix("hand: ") for line in lines) == (
        "bet,win,loss,push,bust,dealer bust,blackjack,dealer blackjack,surrender,double"
    )


@pytest.mark.parametrize("text", ["[]", '[0,0,0,"tx",1,0]', '[0,0,0,"tw",1,99]', "[0,0,0,"])
def test_a_damaged_ledger_line_is_refused(text):
    with pytest.raises(ValueError, match="validation error"):
        ledger_lines.decode("p1", text)


@pytest.mark.usefixtures("short_ledgers")
async def test_gifts_of_both_shapes_outlast_the_ledger_and_lose_an_erased_giver(house, redis):
    books, ledger = house.store.books, KEYS.of("ledger", "p1")
    for chips in range(1, 8):
        await house.wallets.give(Request(str(chips), LOBBY, "giver"), "p1", chips)
        if chips % 2:
            await redis.lset(ledger, 0, ledger_lines.as_object("p1", await redis.lindex(ledger, 0)))
    lasting = await redis.zrange(KEYS.of("gifts", "p1"), 0, -1, withscores=True)
    assert [(text[0], chips) for text, chips in lasting] == [("{", 1), ("[", 2), ("{", 3)]

    async def gifts():
        lines = [*(await books.ledger(HOME, "p1"))[1], *await books.older_lines(HOME, "p1")]
        return sorted((line.movement for line in lines), key=lambda gift: gift.amount)

    before = await gifts()
    assert [gift.about for gift in before] == ["giver"] * 7
    await house.erasures.forget(Request("forget", LOBBY, "giver"))
    assert await gifts() == [replace(gift, about=None) for gift in before]


def test_a_record_that_would_fill_the_memory_is_refused():
    with pytest.raises(ValueError, match="too large"):
        compression.decompress(compression.compress(b" " * 2**21))
