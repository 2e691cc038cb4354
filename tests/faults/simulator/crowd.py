"""What people do. They know nothing but what the chat shows them."""

import asyncio
from collections import defaultdict, deque
from dataclasses import dataclass, field, replace
from itertools import count

from core.chat.form import Form
from core.chat.message import Mention, Text
from tests.faults.simulator.channels import Channel, buttons_of, says
from tests.faults.simulator.examiner import training_line
from tests.faults.simulator.platform import ADMIN
from tests.faults.simulator.shopkeeper import TITLES

PEOPLE = [f"p{number}" for number in range(1, 7)]
GUESTS = [f"g{number}" for number in range(1, 27)]
"""They come all at once: more than a small table and its waiting list can hold."""
VARIANTS = ("spanish-21", "double-exposure", "pontoon")
GAMES = ("classic", *VARIANTS)

_LINES = {
    "join": 3,
    "join {amount}": 3,
    "bet {amount}": 6,
    "bet {amount} 10 10": 3,
    "bet cancel": 1,
    "play hit": 2,
    "play stand": 2,
    "play double": 0.5,
    "play twist": 1,
    "play stick": 1,
    "play buy": 0.5,
    "play rescue": 0.3,
    "insure": 1,
    "hint": 0.5,
    "solo": 0.5,
    "leave": 1,
    "table": 1,
    "balance": 1,
    "daily": 2,
    "give @{other} {amount}": 5,
    "bots add": 0.5,
    "bots remove": 1,
    "me forget": 0.5,
    "shop": 1,
    "shop buy {title}": 7,
    "shop wear {title}": 0.5,
    "admin shop remove {title}": 0.3,
    "admin shop add {listing}": 1,
    "admin season end": 0.1,
    "admin overview": 0.1,
    "admin chips grant @{other} 1000": 5,
    "admin chips take @{other} {amount}": 1,
    "admin chips reset": 0.2,
    "admin kick @{other}": 1,
    "admin close": 0.5,
    "admin set {rule}": 2,
    "admin set game {game} {scope}": 0.5,
    "admin set game inherit": 0.2,
    "admin preset {preset} {scope}": 0.3,
    "admin settings solo no": 0.05,
    "admin settings solo yes": 0.5,
    "admin settings hurry_pings no": 0.1,
    "admin settings hurry_pings yes": 0.2,
}
_AMOUNTS = ("10", "25", "101", "250", "half", "all")
_RULES = (
    *("min_bet 10", "min_bet 50", "max_bet 200", "max_bet 500 channel", "seats 3", "seats 7"),
    *("turn_seconds 5", "turn_seconds 60 channel", "bet_seconds 5", "penetration 0.2"),
    *("hole_card european", "hole_card peek"),
    *("pace together", "pace turns", "pace together channel", "seats 2 channel"),
)
_FILLINGS = {
    "amount": _AMOUNTS,
    "other": PEOPLE,
    "title": tuple(TITLES),
    "listing": tuple(map(" ".join, TITLES.items())),
    "rule": _RULES,
    "game": ("classic", *GAMES),  # It has the most rules: side bets, even money, no hole card.
    "preset": ("european", *VARIANTS),  # Each further set of rules would have to be solved.
    "scope": ("server", "channel"),
}
_APPEAL = {
    **{"Join": 0.1, "Solo": 0.1, "Leave": 0.15, "Hint": 0.2, "Surrender": 0.2},
    **{"Other…": 0.3, "Hit": 2, "Stand": 2, "Split": 4},
    **{"Twist": 2, "Stick": 2, "Rescue": 2},
}
_WORDS = ("Hit", "Stand", "Double", "Rescue", "Twist", "Stick", "Buy")
_TYPED_AS = {"play": "play", "solo-play": "solo", "qualifier-play": "tournament play"}
_MUST_COMMIT = (
    *("join", "bet", "play", "insure", "leave", "daily", "give", "forget", "reset"),
    *("solo ", "solo-bet", "solo-form", "solo-play"),
    *("admin tournament", "tournament join", "tournament-join"),
    *("qualifier-bet", "qualifier-form", "qualifier-play", "purchase"),
)
_INVITATIONS = ("solo", "join")
_OFFERED = (
    *("forget", "reset", "leave-hand", "tournament-give-up", "season-end", "preset-apply"),
    "purchase",
)


@dataclass
class Deed:
    id: str
    channel: Channel
    person: str
    line: str = ""
    control: str = ""
    message_id: str | None = None
    values: dict = field(default_factory=dict)
    pressed_at: float | None = None
    after_seconds: float = 0

    @property
    def is_solo(self):
        return (self.line or self.control).startswith("solo")

    @property
    def must_commit(self):
        """Whether an answer that is no refusal means that the store has changed."""
        return (self.line or self.control).startswith(_MUST_COMMIT)


class Crowd:
    def __init__(self, random, channels):
        self._random = random
        self.channels = channels
        self._ids = (f"i{number}" for number in count())
        self._seen = defaultdict(lambda: deque(maxlen=30))
        self._solo_screens = defaultdict(lambda: deque(maxlen=5))  # by server and person
        self.wander()

    def wander(self):
        """Some tables get crowded, and others are left to their timers."""
        self._weights = [self._random.choice((0.001, 0.2, 1, 3)) for _ in self.channels]

    def move(self, old, new):
        self.channels = [new if channel is old else channel for channel in self.channels]

    def rush(self, channel):
        lines = "join", "join", "join 25"
        return [self.deed(channel, guest, self._random.choice(lines)) for guest in GUESTS]

    def come_back(self):
        """After a calm, in which the chat has moved on."""
        for channel in self.channels:
            channel.talk()
        return [self.deed(each, self._random.choice(PEOPLE), "bet 25") for each in self.channels]

    def next_deeds(self):
        """One deed, or several that race."""
        random = self._random
        if random.random() < 0.01:
            self.wander()
        if random.random() < 0.12:
            return self._maybe_race(self._play_solo())
        (channel,) = random.choices(self.channels, self._weights)
        if random.random() < 0.25:  # Cards draw people, but not to a table that they have left.
            pairs = zip(self.channels, self._weights, strict=True)
            dealt = [each for each, weight in pairs if weight > 0.1 and each.is_in_play()]
            channel = random.choice(dealt or [channel])
        if random.random() < 0.0003:
            return self.rush(channel)
        if random.random() < 0.05:
            channel.talk()
        post = next(channel.tables(), None)
        if not (post and post.message.controls) or random.random() < 0.2:
            return [self._type(channel)]
        seen = self._seen[channel.place]
        seen.append((post.id, post.message))
        click = self.click(channel, *(random.choice(seen) if random.random() < 0.05 else seen[-1]))
        if click.control.endswith(("double", "split", "insure")) and random.random() < 0.3:
            return [click, self.deed(channel, ADMIN, f"admin chips take @{click.person} all")]
        if random.random() < 0.1:
            return [click, self.click(channel, *seen[-1])]
        return self.maybe_twice(click)

    def train(self):
        """Two answers of one person's race, in any of the server's channels."""
        random = self._random
        channel, person = random.choice(self.channels), random.choice(PEOPLE)
        return [self.deed(channel, person, training_line(random)) for _ in range(2)]

    def follow_up(self, deed, shown):
        """Fill in a form, say yes to a question, or keep a solo table to play on."""
        channel, person = deed.channel, deed.person
        if isinstance(shown, Form):
            sides = {each.name: "5" for each in shown.fields if each.name == "pairs"}
            values = {"amount": self._random.choice(_AMOUNTS), **sides}
            return self.deed(channel, person, "", shown.id, deed.message_id, values)
        if not (shown and buttons_of(shown)):
            return None
        first, private_id = buttons_of(shown)[0].id, f"private-{deed.id}"
        if first.startswith("solo-"):
            self._solo_screens[channel.place.server, person].append((channel, private_id, shown))
        elif (
            (first.startswith(("puzzle:", "practice:")) and self._random.random() < 0.5)
            or first.startswith(_OFFERED)
            or (first in _INVITATIONS and self._random.random() < 0.2)
        ):
            return self.deed(channel, person, "", first, private_id)
        return None

    def again(self, deed):
        """Return any second click on a button that confirms a purchase, or answers a puzzle."""
        if not deed.control.startswith(("purchase", "puzzle:")) or self._random.random() > 0.3:
            return []
        gap = self._random.choice((0, 0.05, 1, 8))
        return [replace(deed, id=next(self._ids), after_seconds=gap)]

    def deed(self, *details):
        return Deed(next(self._ids), *details)

    def click(self, channel, post_id, message):
        random = self._random
        news = [line for block in message.blocks if isinstance(block, Text) for line in block.lines]
        called = [span.id for line in news for span in line if isinstance(span, Mention)]
        if (ping := channel.newest_ping()) and says(ping.message, "have a seat"):
            called += ping.message.notify
        person = random.choice(called if called and random.random() < 0.9 else PEOPLE)
        return self.press(channel, person, post_id, message)

    def press(self, channel, person, message_id, message, label=None):
        buttons = [each for each in buttons_of(message) if label in (None, each.label)]
        (button,) = self._random.choices(buttons, [_APPEAL.get(each.label, 1) for each in buttons])
        if button.label in _WORDS and self._random.random() < 0.1:  # Some type what it says.
            command = _TYPED_AS[button.id.partition(":")[0]]
            return self.deed(channel, person, f"{command} {button.label.lower()}")
        now = round(asyncio.get_running_loop().time(), 3)
        return self.deed(channel, person, "", button.id, message_id, {}, now)

    def maybe_twice(self, deed):
        """The second press may be too late to be a double click."""
        chance = 0.5 if deed.control.endswith(":hit") else 0.25
        if "play:" not in deed.control or self._random.random() > chance:
            return [deed]
        gap = self._random.choice((0.05, 0.1, 0.2, 0.69, 0.71))
        pressed_at = deed.pressed_at + gap
        return [deed, replace(deed, id=next(self._ids), pressed_at=pressed_at, after_seconds=gap)]

    def _type(self, channel):
        choice = self._random.choice
        (line,) = self._random.choices(list(_LINES), _LINES.values())
        line = line.format_map({name: choice(each) for name, each in _FILLINGS.items()})
        return self.deed(channel, ADMIN if line.startswith("admin") else choice(PEOPLE), line)

    def _play_solo(self):
        random = self._random
        if not self._solo_screens or random.random() < 0.2:
            line = f"solo {random.choice(_AMOUNTS)}"
            return self.deed(random.choice(self.channels), random.choice(PEOPLE), line)
        (_, person), screens = random.choice(list(self._solo_screens.items())[-8:])
        channel, *screen = random.choice(screens) if random.random() < 0.1 else screens[-1]
        return self.press(channel, person, *screen)

    def _maybe_race(self, deed):
        """No lock stands between the two, so only the commit can refuse an overdraft."""
        is_bet = deed.line or deed.control.startswith("solo-bet")
        if is_bet and self._random.strikes("wallet emptied under a bet"):
            return [deed, self.deed(deed.channel, ADMIN, f"admin chips take @{deed.person} all")]
        return self.maybe_twice(deed)
