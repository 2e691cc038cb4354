"""Rounds worth a picture. Each story plays in a chat and yields the messages to draw, by name."""

from tests.scenarios.steps import deal, seat

SEVEN = [f"p{number}" for number in range(1, 8)]


async def break_in_the_shoe(chat, cards, people, then):
    """Play a first round, which a dealer's blackjack ends, so that the shoe is no longer new."""
    cards.stack("9S " * len(people) + "KH " + "9H " * len(people) + "AD " + then)
    await deal(chat, *people, bet="Bet 10")


async def a_split(chat, cards):
    await break_in_the_shoe(chat, cards, SEVEN[:4], "AH 6S 8S QD 6C  KS 5H 8H 9C TD  9D 3D KC")
    for person, bet in [("p1", 100), ("p2", 50), ("p3", 100), ("p4", 250)]:
        await chat.press(person, f"Bet {bet}")
    await chat.press("p2", "Double")
    await chat.press("p3", "Split")
    yield "split", chat.table()
    yield "hint", (await chat.press("p3", "Hint")).last


async def side_bets(chat, cards):
    stack = "AH 8S TD AC  KS 8H 6C 5D  3D TC 9H  8D  6S 7H"
    await break_in_the_shoe(chat, cards, SEVEN[:3], stack)
    await chat.press("p1", "Bet 100")
    await chat.type("p2", "bet 50 10 5")
    yield "next-bets", chat.table()
    await chat.press("p3", "Bet 100")
    await chat.press("p3", "Insure")
    yield "offers", chat.table()
    await chat.press("p1", "Decline")
    await chat.press("p2", "Decline")
    await chat.press("p2", "Split")
    await chat.type("p4", "join")
    yield "side-bets", chat.table()
    for person, move in [("p2", "Double"), ("p2", "Stand"), ("p3", "Hit")]:
        await chat.press(person, move)
    yield "result", chat.table()


async def seven_players(chat, cards):
    cards.stack("TS AH 9D 5C QH 7S KD 9C  9S KC 7H 6D 2S 7D QC TH  JD 4H 8S")
    await deal(chat, *SEVEN, bet="Bet 50")
    for person, move in [("p1", "Stand"), ("p3", "Surrender"), ("p4", "Double"), ("p5", "Hit")]:
        await chat.press(person, move)
    yield "seven", chat.table()
    for person, move in [("p5", "Hit"), ("p6", "Stand"), ("p7", "Stand")]:
        await chat.press(person, move)
    yield "seven-result", chat.table()
    for person, bet in [("p2", 100), ("p5", 10), ("p6", 50)]:
        await chat.press(person, f"Bet {bet}")
    yield "seven-betting", chat.table()
    await chat.type("you", "admin close")
    yield "closed", chat.table()


async def seven_together(chat, cards):
    await chat.type("you", "admin set pace together")
    await break_in_the_shoe(
        chat, cards, SEVEN, "TS AH 9D 5C QH 7S KD 9C  6S KC 7H 6D 2S 7D QC TH  JD 4H"
    )
    for person in SEVEN:
        await chat.press(person, "Bet 50")
    for person, move in [("p7", "Stand"), ("p4", "Double"), ("p5", "Hit")]:
        await chat.press(person, move)
    await chat.type("you", "join")
    yield "together", chat.table()


async def solo(chat, cards):
    cards.stack("TS 9D 6H TC 4D")
    table = (await chat.type("p1", "solo")).last
    yield "solo-betting", table
    table = (await chat.click("p1", table, "Bet 100")).last
    yield "solo-hand", table
    table = (await chat.click("p1", table, "Hint")).last
    yield "solo-hint", table
    table = (await chat.click("p1", table, "Hit")).last
    yield "solo-result", (await chat.click("p1", table, "Stand")).last


async def going_broke(chat, cards):
    await chat.type("you", "admin chips set @p1 100")
    cards.stack("TS TD 7H KC")
    table = (await chat.type("p1", "solo 100")).messages[0]
    yield "solo-broke", (await chat.click("p1", table, "Stand")).messages[0]


async def a_jackpot(chat, cards):
    cards.stack("7S 7S 7S TD 7H")
    await chat.type("p1", "bet 50 10 10")
    await chat.press("p1", "Hit")
    yield "jackpot", chat.table()


async def one_player(chat, cards):
    cards.stack("TS 9D 6H TC " + "AS 9D KH 7C  TS 7D 9H TC  TD KD 7H QC " * 2)
    await chat.type("p1", "join 100")
    yield "alone", chat.table()
    await chat.press("p1", "Stand")
    yield "alone-result", chat.table()
    for _ in range(6):
        await chat.press("p1", "Same bet")
        if "Stand" in chat.table().buttons:
            await chat.press("p1", "Stand")
    for command in ("help", "rules", "stats", "history", "leaderboard", "chart"):
        yield command, (await chat.type("p1", command)).last
    yield "past-round", (await chat.type("p1", "history @p1 1")).last


async def an_admin(chat, _cards):
    await seat(chat, "p1", "p2")
    await chat.press("p1", "Bet 50")
    yield "betting", chat.table()
    await chat.type("you", "admin set blackjack_pays 6:5")
    await chat.type("you", "admin set decks 2")
    yield "new-rules", chat.table()
    yield "file", (await chat.type("you", "admin export")).last
    yield "editor", (await chat.type("you", "admin rules")).last


async def the_front_door(chat, _cards):
    yield "setup", (await chat.type("you", "admin setup")).last
    await chat.type("you", "admin lobby")
    yield "lobby", chat.messages()[-1]


STORIES = [
    a_split,
    side_bets,
    seven_players,
    seven_together,
    solo,
    going_broke,
    a_jackpot,
    one_player,
    an_admin,
    the_front_door,
]
