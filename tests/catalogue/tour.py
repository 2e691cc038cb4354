"""A sitting that brings up most of what the chat can say. It knows buttons by their ids alone."""

from core.house.model.calendar import DAY_SECONDS

ASKED_BEFORE_PLAY = """
    help; admin help; rules; chart; stats; review; history; verify; table; leave; bots; hint
    balance; daily; daily; leaderboard; admin pit; admin log; admin rules; admin settings
    admin preset; admin preset downtown; admin export; admin ledger @p2; admin kick @p2
    bet lots; bet 5; bet 9000; bet cancel; bet same; give @you 5; give @robot 5; give @p2 5000
    admin set deks 2; admin set decks 9; admin set min_bet 900; admin settings gift_limit
    admin chips grant @p1 half; me break never; me phrase lucky; me phrase; bots add basic 9
    play
"""
ASKED_AFTER_PLAY = """
    p2 history @p2 1; join; review; stats; history; history @you 1
    history @you 99; leaderboard accuracy; leaderboard week
    give @p2 50; admin chips grant @p2 5; admin chips take @p2 5; admin chips set @p2 5
    admin set decks 2 channel; admin rules; admin rules channel; admin settings channels #lobby
    admin settings managers @p2; admin pit; bots add basic 2; bots; bots remove; admin kick @p2
    verify; admin close; verify; admin ledger @you; admin ledger @you 2; admin ledger @p2 csv
    admin chips export; admin chips import
    shop; admin shop add 777 price 5 days 2; shop buy 777; shop wear none; admin shop remove 777
"""
SOLO_AND_WAITING = """
    p2 leave; p2 solo; p2 solo 50; p2 solo 50; p2 hint; p2 play decline; admin set pace together
    admin set seats 1; join; p2 join 50; p2 leave; p2 join; leave; p2 bet 50; admin set seats 7
"""
TOURNAMENT = """
    tournament play; admin tournament open in:1; admin tournament open hands:3 buy-in:10 prize:5
    tournament play; tournament join; tournament join; tournament leave; tournament join
    p2 tournament join; tournament standings; admin season end; admin tournament start; bet 50
    tournament play; p2 bet 50; tournament standings; leave; admin tournament cancel
    bailout; balance @p2; stats @p2; admin ban @p2; p2 daily; admin unban @p2; leaderboard champions
"""
ROUNDS = {  # The cards, and what is typed after the bets.
    "8S TH AD  8H 9C 7D  3S 2C TS 5H KD": (
        "play insure; p2 play hit; p2 play decline; p2 play hit; hint; play split; play double; "
        "play hit"
    ),
    "AS TH 9D  KH 6C 7D  9S": "p2 hint; p2 play surrender",
    "TS 5H 6D  9H 6C TD  TC 9S": "hint; play hit; p2 leave",
}
PONTOON = """
    admin set decks 2 channel; admin set game pontoon; admin set charlie 5; bots add counter; help
    rules; solo 50; play stick; hint; play buy; play twist; play twist; review; stats
    admin preset spanish-21; admin set game classic
"""
PUZZLE = "puzzle hit; puzzle rescue; " + "puzzle stand; " * 6
PRACTICE = (
    "practice hit; practice rescue; practice nonsense; practice count 2; " + "practice stand; " * 4
)
PANELS = {  # A command, and the controls that are then pressed in turn.
    "help": ["the-game", "commands"],
    "puzzle": ["puzzle-review", "share-puzzle"],
    "shop": ["shop-page"],
    "admin rules": ["rules-subject"],
    "admin rules channel": ["rules-inherit"],
    "admin preset european": ["preset-apply"],
    "admin settings": ["economy", "channels", "managers", "days", "tables", "seasons"],
    "admin setup": ["setup-channels", "setup-zone", "setup-limits", "setup-lobby"],
    "leaderboard season": ["share-board"],
    "admin season end": ["season-end"],
    "admin chips reset": ["cancel", "reset"],
    "me break 2 months": ["break"],
    "me forget": ["forget"],
}


async def files_of_balances(chat):
    """One that brings a menu, a total and a warning, and one that is refused."""
    export = (await chat.type("you", "admin chips export")).last.files["upcard-chips.csv"]
    person = export.splitlines()[1].split(b",")[0]
    return b"id,money,bank,xp\n%b,5,900000,1\n,5,900000,1" % person, b"nobody"


async def tour(chat, cards, wait):
    """Every private answer, and the channel's messages as they stood after each step."""
    seen = []

    def note(answer):
        seen.extend([*answer.messages, *chat.messages()])
        return answer

    async def type_all(lines):
        for line in filter(None, map(str.strip, lines.replace("\n", ";").split(";"))):
            person = "p2" if line.startswith("p2 ") else "you"
            note(await chat.type(person, line.removeprefix("p2 ")))

    async def press(message, control):
        label = next(k for k, id_ in message.buttons.items() if id_.split(":")[0] == control)
        note(await chat.click("you", message, label))

    await type_all(ASKED_BEFORE_PLAY + "admin set penetration 0")
    for stack, moves in ROUNDS.items():
        cards.stack(stack)
        await type_all(f"join; p2 join; bet 100 10 10; p2 bet 50; {moves}")
        for seconds in (16, 15, 31, 31):  # A ping, and then every hand that is left times out.
            await wait(seconds)
            seen += chat.messages()
    await press(chat.table(), "other")
    cards.stack("8S AD 8H 7C")
    await type_all(SOLO_AND_WAITING)
    await wait(DAY_SECONDS)
    cards.stack("2S QD 3S 9C  4S 2H 3H")
    await type_all(PONTOON)
    await type_all(ASKED_AFTER_PLAY + "admin import")
    for file in await files_of_balances(chat):
        asked = note(await chat.type("you", "admin chips import", file=file)).last
        for label in list(asked.choices)[:1]:
            note(await chat.click("you", asked, label))
    await press(note(await chat.type("you", "puzzle")).last, "puzzle-help")
    await type_all(TOURNAMENT + PUZZLE + PRACTICE)
    drill = note(await chat.type("you", "practice count")).last
    for _ in range(6):  # As far as the first check, which the first button most likely fails.
        drill = note(await chat.click("you", drill, next(iter(drill.buttons)))).last
    for line, controls in PANELS.items():
        for control in controls:
            await press(note(await chat.type("you", line)).last, control)
    await type_all("admin log; admin overview")
    return seen
