"""The adapter under the real chat, house and Redis."""

import re


async def test_no_click_of_a_round_spends_any_of_the_update_budget(playing, cards):
    slack, client = playing
    cards.stack("TS 5D 9H TD 6C 8C KH")
    await client.type("p1", "join")
    form = (await client.press("p2", "Other…")).form
    amount = next(iter(form.values))
    refused = await client.submit("p2", form, **{amount: "ten"})
    await client.submit("p2", refused.form, **{amount: "50"})
    await client.press("p1", "Bet 100")

    table = client.table()
    assert "10♠ 10♦" in table.text
    assert "8♣" not in client.everything_received()
    drawn = slack.channel().messages[table.id].payload["blocks"]
    assert {block["type"] for block in drawn} == {"section", "context", "actions"}
    assert "@p1" in (await client.press("p2", "Hit")).text
    await client.press("p1", "Stand")
    await client.press("p2", "Double")

    for person in ("p1", "p2"):
        assert "1,100" in (await client.type(person, "balance")).text
    assert slack.requests["chat.update"] == 1  # It put the name into the post.


async def test_where_the_bot_cannot_post_it_asks_to_be_invited_and_takes_no_chips(playing):
    slack, client = playing
    slack.channel().has_bot = False
    assert "/invite @Upcard" in (await client.type("p1", "join 100")).text
    assert (await client.type("p1", "balance")).text == "You have 1,000 chips."


async def test_no_answer_shows_the_id_behind_a_name_that_was_typed(playing):
    _, client = playing
    for line, said in {
        "@p2": "“@p2”",
        "bet @p2": "“@p2”",
        "give #lobby 50": "“#lobby”",
        "daily @p1 #lobby": "“@p1 #lobby”",
        "admin set decks @p2": "“@p2”",
        "admin set @p2 2": "“@p2”",
        "admin settings channels @p1 @p2 @p3 @p4": "“@p1 @p2 …”",
        "admin chips grant @p1 50 for beating @p2": "@p1",
        "admin ledger @p1": "for beating @p2",
        "admin log": "for beating @p2",
    }.items():
        answer = await client.type("you", line)
        assert said in answer.text
        assert not re.search("<[@#…]", answer.text + answer.last.summary)
