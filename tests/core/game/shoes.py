"""Records of whole shoes, dealt fairly from fixed seeds."""

import json
from itertools import count

from core.chat.files.shoe_file import dump_record
from core.game.events import ShoeRetired
from tests.core.game.casino import Casino

BOLD = ("split", "insure", "hit", "stand", "decline")


def play_shoe(seed, players=2, prefers=("insure", "split", "double", "stand", "decline"), **rules):
    """The record as parsed JSON."""
    game = Casino(seed=seed, **{"decks": 1} | rules).join(*[f"p{n + 1}" for n in range(players)])
    while not game.all(ShoeRetired):
        for player in game.seated:
            sides = [5 for _ in game.state.rules.side_bets]
            game.bet(player, 20, *sides, contribution=f"{player}é")
        while game.waiting_for:
            moves = game.moves(game.waiting_for[0]).split()
            game.play(next(move for move in prefers if move in moves))
    return json.loads(dump_record(game.shoe_records()[0]))


def exhausted_shoe():
    records = (play_shoe(seed, 1, BOLD, penetration=0.9) for seed in count())
    return next(record for record in records if record["shoe"]["cards_dealt"] > 54)
