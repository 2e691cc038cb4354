"""Steps of a tournament."""

WIN, LOSS, PUSH = "TS 9D TH 8C", "TS TD 7H 9C", "TS TD 9H 9C"
"""The cards of one player's hand, on which they stand."""
EIGHT = [f"p{number}" for number in range(1, 9)]


def notice(chat):
    """The tournament's public message."""
    (message,) = [each for each in chat.messages() if "Blackjack tournament" in each.text]
    return message


def final(chat):
    return [each for each in chat.messages() if "Tournament final" in each.text][-1]


async def enter(chat, *people, terms="hands:3 buy-in:100"):
    await chat.type("you", f"admin tournament open {terms}")
    for person in people:
        assert "You are in" in (await chat.type(person, "tournament join")).text


async def start(chat, *people, **terms):
    await enter(chat, *people, **terms)
    await chat.type("you", "admin tournament start")


async def get_ready(chat, *people):
    for person in people:
        await chat.type(person, "tournament play")


async def begin(chat, *people, **terms):
    """Start the qualifier or, where there is none, the final."""
    await start(chat, *people, **terms)
    if len(people) < len(EIGHT):
        await get_ready(chat, *people)


def deal_to(*hands):
    """One round's cards, in which the dealer has 18 and each player wins, loses or pushes."""
    seconds = {"win": "K", "loss": "7", "push": "8"}
    firsts = " ".join(f"Q{suit}" for suit, _ in zip("SHDCSHD", hands, strict=False))
    own = " ".join(f"{seconds[hand]}{suit}" for suit, hand in zip("SHDCSHD", hands, strict=False))
    return f"{firsts} 9D {own} 9C "


async def play_hand(chat, wait, bets):
    """At the final. `bets` are in the order of the turns."""
    for person, bet in bets.items():
        await chat.type(person, f"bet {bet}")
    for person in bets:
        await chat.type(person, "play stand")
    await wait(0)


async def qualify(chat, cards, person, bet, hands=(WIN, PUSH, PUSH)):
    for hand in hands:
        cards.stack(hand)
        await chat.type(person, f"tournament play {bet}")
        answer = await chat.type(person, "play stand")
    return answer
