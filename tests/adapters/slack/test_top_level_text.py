"""A screen reader speaks a message's top-level text, and none of its blocks."""

import re

from tests.fakes.slack.screen import show
from tests.scenarios.steps import deal


def heard(client):
    return re.sub(r"\d\d:\d\d:\d\d UTC", "noon", client.table().summary)


async def test_it_tells_the_table_but_not_the_hole_card(playing, cards):
    _, client = playing
    cards.stack("8S AD 9H  8H 6C QC  3D TD 2S")
    await deal(client, "p1", "p2")
    await client.press("p1", "Split")
    await client.press("p1", "Double")
    assert heard(client) == (
        "Blackjack, round 1. @p1 to act, auto-stand at noon. "
        "Dealer has 9 of hearts and a card face down. "
        "@p1 has 8 of spades, 3 of diamonds and 2 of spades, total 13, doubled to 200. "
        "To act: hand 2 has 8 of hearts and 10 of diamonds, total 18, bet 100. "
        "@p2 has ace of diamonds and 6 of clubs, total soft 17, bet 100."
    )
    assert "queen" not in client.everything_received()
    await client.press("p1", "Stand")
    await client.press("p2", "Stand")
    assert heard(client) == (
        "Blackjack, round 1 is over. @p1 loses 300, balance 700 chips. "
        "@p2 loses 100, balance 900 chips. Next round: place your bets (10 to 500). "
        "Dealer has 9 of hearts and queen of clubs, total 19. "
        "@p1 has 8 of spades, 3 of diamonds and 2 of spades, total 13, doubled, lost 200. "
        "hand 2 has 8 of hearts and 10 of diamonds, total 18, lost 100. "
        "@p2 has ace of diamonds and 6 of clubs, total soft 17."
    )


async def test_it_mentions_nobody_whom_the_blocks_do_not(playing, cards):
    slack, client = playing
    posts = []
    slack.on_post = lambda channel, posted: posts.append(posted.payload)
    cards.stack("TS 5D 9H TD 6C 8C")
    await deal(client, "p1", "p2")
    await client.type("p3", "join")
    await client.type("p1", "table")
    for post in posts:
        mute = post | {"text": "-"}
        assert show(post, notifying=post).pinged == show(mute, notifying=mute).pinged
    assert all(f"@p{number}" in heard(client) for number in (1, 2, 3))


async def test_the_fullest_table_is_told_to_its_last_hand(playing, cards):
    _, client = playing
    people = [f"p{number}" for number in range(1, 8)]
    hands = "TS JS QS KS TH JH QH KH TD JD QD KD TC JC QC KC " * 4
    cards.stack(hands)
    await deal(client, *people)
    for person in people:
        for move in ["Split"] * 3 + ["Stand"] * 4:
            await client.press(person, move)
    assert heard(client).count("total 20") == 29
    assert heard(client).endswith("total 20, push.")
    await client.type("you", "admin settings language ru")
    assert len(re.findall(r"\b20\b", heard(client))) == 29
