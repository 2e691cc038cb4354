"""A verifier written from docs/fairness.md alone. It imports nothing of Upcard."""

from hashlib import sha256, shake_256

PACK = [rank + suit for suit in "SHDC" for rank in "A23456789TJQK"]


def pack_of(shoe):
    codes = shoe.get("pack")
    return [codes[at : at + 2] for at in range(0, len(codes), 2)] if codes else PACK


def commitment(shoe):
    usual = "upcard shoe 1\n{table}\n{number}\n{decks}\n{seed}"
    other = "upcard shoe 2\n{table}\n{number}\n{decks}\n{pack}\n{seed}"
    return sha256((other if "pack" in shoe else usual).format(**shoe).encode()).hexdigest()


def shuffled(cards, shoe, refill):
    key = f"upcard shuffle 1\n{shoe['seed']}\n{refill}\n{shoe['contribution']}"
    stream, cards = shake_256(key.encode()).digest(4096), list(cards)
    words = (stream[at] * 256 + stream[at + 1] for at in range(0, len(stream), 2))
    for i in reversed(range(1, len(cards))):
        j = next(word for word in words if word < 65536 - 65536 % (i + 1)) % (i + 1)
        cards[i], cards[j] = cards[j], cards[i]
    return cards


def check(record):
    shoe = record["shoe"]
    assert commitment(shoe) == shoe["commitment"]
    order, dealt, refills = shuffled(pack_of(shoe) * shoe["decks"], shoe, 0), 0, 0
    for round_ in record["rounds"]:
        discards, holes = order[:dealt], []
        for entry in round_["log"]:
            if entry["kind"] == "card":
                if dealt == len(order):
                    refills += 1
                    order += shuffled(discards or pack_of(shoe), shoe, refills)
                    discards = []
                assert entry["card"] in (order[dealt], None)
                holes += [] if entry["card"] else [order[dealt]]
                dealt += 1
            assert entry["kind"] != "reveal" or entry["card"] == holes.pop(0)
    assert dealt == shoe["cards_dealt"]
