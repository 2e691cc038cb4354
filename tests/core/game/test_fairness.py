import json
import re
from collections import Counter
from hashlib import sha256
from itertools import permutations, product
from pathlib import Path
from random import Random

import pytest

from core.chat.files.shoe_file import parse_record
from core.game.actions import ChangeRules
from core.game.cards import DECK, unpack_cards
from core.game.moves import Move
from core.game.replay import WrongSeed, first_difference
from core.game.rules import Rules
from core.game.shoe import Shoe
from core.game.shuffle import FairCards
from core.game.view import view_of
from tests.core.game import verifier
from tests.core.game.casino import Casino
from tests.core.game.shoes import BOLD, exhausted_shoe, play_shoe

FAIR = FairCards(random_bytes=bytes)


def difference(record):
    return first_difference(parse_record(json.dumps(record).encode()))


def test_the_documented_vector_is_what_upcard_and_the_verifier_compute():
    doc = (Path(__file__).parents[3] / "docs/fairness.md").read_text(encoding="utf-8")
    vector = json.loads(re.search(r"## Test vector.*?```json(.*?)```", doc, re.DOTALL)[1])
    assert vector["contribution"].endswith("+" + sha256(b"lucky seven").hexdigest())
    shoe = Shoe(vector["table"], vector["number"], vector["decks"], 0.75, vector["seed"], "")
    assert vector["commitment"] == shoe.commitment == verifier.commitment(vector)

    shoe.shuffle(FAIR, vector["contribution"], 1)
    shoe.discards = 4
    drawn = [str(shoe.draw(FAIR)) for _ in range(52 + 4 + 4)]
    order = verifier.shuffled(verifier.PACK, vector, 0)
    assert drawn[:52] == order == " ".join(vector["order"]).split()
    assert drawn[52:56] == verifier.shuffled(order[:4], vector, 1) == vector["refill_1"].split()
    assert drawn[56:] == verifier.shuffled(verifier.PACK, vector, 2)[:4]
    assert drawn[56:] == vector["refill_2_starts"].split()


def test_the_documented_vector_of_another_pack_is_too():
    doc = (Path(__file__).parents[3] / "docs/fairness.md").read_text(encoding="utf-8")
    usual, changes = map(json.loads, re.findall(r"```json(.*?)```", doc, re.DOTALL))
    vector, rules = usual | changes, Rules(game="spanish-21", decks=1)
    vector["pack"] = "".join(vector["pack"])
    shoe = Shoe.new(vector["table"], vector["number"], rules, vector["seed"], "")
    assert vector["commitment"] == shoe.commitment == verifier.commitment(vector)

    shoe.shuffle(FAIR, vector["contribution"], 1)
    drawn = [str(shoe.draw(FAIR)) for _ in range(48)]
    assert drawn == verifier.shuffled(verifier.pack_of(vector), vector, 0)
    assert drawn == " ".join(vector["order"]).split()


@pytest.mark.parametrize("game", ["spanish-21", "double-exposure", "pontoon"])
def test_the_verifier_reproduces_a_shoe_of_each_game(game):
    prefers = "split", "rescue", "double", "stand", "hit", "decline"
    record = play_shoe(1, 5, prefers, game=game, decks=2)
    verifier.check(record)
    assert (record["format"], difference(record)) == (2, None)
    record["rounds"][0]["rules"]["game"] = "classic"
    assert difference(record) is not None


def test_a_shoe_cannot_be_passed_off_as_one_of_another_pack():
    record = play_shoe(1, prefers=BOLD, game="spanish-21")
    del record["shoe"]["pack"]
    assert isinstance(difference(record), WrongSeed)


@pytest.mark.parametrize("game", ["spanish-21", "double-exposure"])
def test_a_change_of_game_retires_only_a_shoe_of_another_pack(game):
    casino = Casino()
    casino.bet("p1")
    casino.do(ChangeRules(Rules(game=game)))
    promised = view_of(casino.state).commitments
    casino.stand_all()
    expected = promised.following if game == "spanish-21" else promised.current
    assert casino.state.shoe.commitment == expected


@pytest.mark.parametrize("decks", range(1, 9))
def test_the_verifier_reproduces_a_shoe(decks):
    record = play_shoe(decks, 7, BOLD, decks=decks, hole_card=["peek", "european"][decks % 2])
    verifier.check(record)
    assert difference(record) is None
    record["shoe"]["contribution"] += "!"
    with pytest.raises(AssertionError):
        verifier.check(record)


def test_a_shoe_that_ran_out_in_mid_round_is_reproduced_and_replayed():
    record = exhausted_shoe()
    verifier.check(record)
    assert difference(record) is None


def test_the_contribution_is_that_of_the_standing_bets_in_seat_order():
    game = Casino().join("p1", "p2", "p3")
    for player, contribution in [("p3", "7"), ("p1", "8"), ("p3", "9+ab"), ("p2", "10")]:
        game.bet(player, contribution=contribution)
    assert game.state.round.contribution == "8 10 9+ab"


def test_the_next_shoe_is_the_one_that_was_committed_to():
    game = Casino(penetration=0)
    promised = game.state.shoe.next_commitment(game.state.rules)
    game.bet("p1")
    game.stand_all()
    assert game.state.shoe.commitment == promised


def forgeries(record):
    """Each place in the record, with another value for it."""
    shoe = record["shoe"]
    yield from ((shoe, key, "0" * 64) for key in ("seed", "commitment", "contribution", "table"))
    counts = ("number", "decks", "first_round", "rounds", "cards_dealt")
    yield from ((shoe, key, shoe[key] + 1) for key in counts)
    for round_ in record["rounds"]:
        yield from [(round_, "number", 999), (round_, "shoe", "0"), (round_, "table", "t2")]
        log = round_["log"]
        for position, entry in enumerate(log):
            yield round_, "log", log[:position] + log[position + 1 :]
            if "card" in entry:
                yield entry, "card", "2C" if entry["card"] != "2C" else "2D"
            if "move" in entry:
                yield from ((entry, "move", move) for move in Move if move != entry["move"])
            if "bet" in entry:
                yield from ((entry["bet"], key, chips + 1) for key, chips in entry["bet"].items())
            numbers = [key for key in ("seat", "hand", "stake", "payout") if key in entry]
            yield from ((entry, key, entry[key] + 1) for key in numbers)
        yield round_, "log", [*log, log[-1]]


@pytest.mark.parametrize("rules", [{}, {"prefers": BOLD, "hole_card": "european"}])
def test_any_one_change_to_a_record_is_caught(rules):
    record = play_shoe(3, **rules)
    for place, key, forged in forgeries(record):
        true, place[key] = place[key], forged
        assert difference(record), (key, true, forged)
        place[key] = true
    assert difference(record) is None


def fair(cards, number):
    return FAIR.shuffle(cards, f"{number:064x}", "", 0)


def biased(cards, number):
    """The classic mistake: swapping each card with any card."""
    chance, order = Random(number), unpack_cards(cards)
    for here in range(len(order)):
        there = chance.randrange(len(order))
        order[here], order[there] = order[there], order[here]
    return "".join(map(str, order))


def chi_squared(counts, cells):
    expected = counts.total() / len(cells)
    return sum((counts[cell] - expected) ** 2 / expected for cell in cells)


@pytest.mark.parametrize(("shuffle", "passes"), [(fair, True), (biased, False)])
def test_every_order_of_four_cards_is_equally_likely(shuffle, passes):
    counts = Counter(shuffle("AS2S3S4S", number) for number in range(6000))
    orders = ["".join(order) for order in permutations(["AS", "2S", "3S", "4S"])]
    assert (chi_squared(counts, orders) < 49.7) == passes  # 23 degrees of freedom, p = 0.001


@pytest.mark.parametrize(("shuffle", "passes"), [(fair, True), (biased, False)])
def test_every_card_is_equally_likely_in_every_position(shuffle, passes):
    counts = Counter()
    for number in range(3000):
        order = shuffle(DECK, number)
        counts.update(enumerate(re.findall("..", order)))
    # Each row and column has a fixed sum, hence 51/52 and 51² degrees of freedom. p = 0.001.
    statistic = chi_squared(counts, list(product(range(52), verifier.PACK))) * 51 / 52
    assert (statistic < 2830) == passes
