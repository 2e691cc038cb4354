"""What people do in a room. Each kind of visitor has rooms of its own, with their `rules`."""

import re

PLAYERS = ("p1", "p2", "p3")
SAVERS = ("p4", "p5", "p6")
"""They only get grants, so their ledgers are short enough to be kept whole."""
_APPEAL = {
    "Join": 0.1,
    "Leave": 0.1,
    "Solo": 0.1,
    "Other…": 0,
    "Hint": 0,
    "Share": 0,
    "Claim daily": 0,
}
"""How often a button is pressed, against 1 for the rest. A daily would pass for winnings."""
_RUSH = 25


def called(message):
    """Those whom a table message is waiting for."""
    names = re.findall(r"(@\w+) to act|Waiting for ([^.]*)|Still deciding: ([^·]*)", message.text)
    return re.findall(r"@(\w+)", str(names))


def _is_solo_table(message):
    return any(
        control.startswith(("solo-bet:", "solo-play:")) for control in message.buttons.values()
    )


def _any_label(message, random):
    labels = list(message.buttons)
    return random.choices(labels, [_APPEAL.get(label, 1) for label in labels])[0]


class Regulars:
    """They play at the channel's table, and talk."""

    def __init__(self, room, pace):
        self.room, self.rules = room, {"pace": pace}

    def visit(self, random):
        room = self.room
        tables, person, roll = room.tables(), random.choice(PLAYERS), random.random()
        if random.random() < 0.1:
            room.talk()
        if roll < 0.1:
            mark = f"{room.channel}x{len(room.deeds)}"
            room.type("you", f"admin chips grant @{random.choice(SAVERS)} 7 {mark}")
        elif roll < 0.15:
            room.type(person, f"give @{random.choice(PLAYERS)} 5")
        elif roll < 0.22 or not tables:
            room.type(person, "bet 25 5 5")
        elif roll < 0.24:
            room.type(person, "leave")
        else:
            table = tables[-1]
            label = _any_label(table, random)
            if random.random() < 0.85:
                person = random.choice(called(table) or PLAYERS)
            for _ in range(2 if label == "Hit" and random.random() < 0.5 else 1):
                room.click(person, table, label)


class Soloists:
    """The regulars, from the same wallets. `seen` is every solo table that they have read."""

    def __init__(self, room):
        self.room, self.rules = room, {}
        self.seen = []
        self._last_deeds = {}

    def visit(self, random):
        person = random.choice(PLAYERS)
        deed = self._last_deeds.get(person)
        if (screen := deed and self.screen(deed)) and random.random() < 0.9:
            deed = self.room.click(person, screen, _any_label(screen, random))
        else:
            deed = self.room.type(person, random.choice(("solo", "solo 25")))
        self._last_deeds[person] = deed

    def screen(self, deed):
        screens = [each for each in self.room.answers(deed) if _is_solo_table(each)]
        self.seen += screens[-1:]
        return screens[-1] if screens else None


class Guests:
    """They queue for a small table. Each asks once, so may be pinged once."""

    def __init__(self, room):
        self.room, self.rules = room, {"seats": 2}
        self._count = 0

    def visit(self, random):
        tables = self.room.tables()
        seated = (
            re.findall(r"@(\w+)\W+(?:has not|plays|is sitting)", tables[-1].text) if tables else []
        )
        if seated and random.random() < 0.5:
            self.room.type(random.choice(seated), "leave")
            return
        for _ in range(1 if self._count else _RUSH):
            self._count += 1
            self.room.type(f"g{self._count}", random.choice(("join", "join", "join 25")))
