"""What people do. They know nothing but what the chat shows them."""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from itertools import count

from core.chat.form import Form
from core.chat.message import Mention, Text
from tests.faults.simulator.platform import ADMIN, Channel

PEOPLE = [f"p{number}" for number in range(1, 7)]

_LINES = {
    "join": 3,
    "join {amount}": 3,
    "bet {amount}": 6,
    "bet {amount} 10 10": 3,
    "bet cancel": 1,
    "play hit": 3,
    "play stand": 3,
    "play double": 1,
    "insure": 1,
    "leave": 1,
    "table": 1,
    "balance": 1,
    "daily": 2,
    "give @{other} {amount}": 5,
    "bots add": 0.5,
    "bots remove": 1,
    "me forget": 0.5,
    "admin chips grant @{other} 1000": 5,
    "admin chips take @{other} {amount}": 1,
    "admin chips reset": 0.2,
    "admin kick @{other}": 1,
    "admin close": 0.5,
    "admin set {rule}": 1.5,
}
_AMOUNTS = ("10", "25", "101", "250", "half", "all")
_RULES = (
    *("min_bet 10", "min_bet 50", "max_bet 200", "max_bet 500 channel", "seats 3", "seats 7"),
    *("turn_seconds 5", "turn_seconds 60 channel", "bet_seconds 5", "penetration 0.2"),
    *("hole_card european", "hole_card peek"),
)
_APPEAL = {"Join": 0.1, "Leave": 0.15, "Hint": 0.2, "Surrender": 0.2, "Other…": 0.3, "Split": 4}
_MUST_COMMIT = ("join", "bet", "play", "insure", "leave", "daily", "give", "forget", "reset")


@dataclass
class Deed:
    id: str
    channel: Channel
    person: str
    line: str = ""
    control: str = ""
    message_id: str | None = None
    values: dict = field(default_factory=dict)

    @property
    def must_commit(self):
        """Whether an answer that is no refusal means that the store has changed."""
        return (self.line or self.control).startswith(_MUST_COMMIT)


class Crowd:
    def __init__(self, random, channels):
        self._random = random
        self._channels = channels
        self._ids = (f"i{number}" for number in count())
        self._seen = defaultdict(lambda: deque(maxlen=30))
        self.wander()

    def wander(self):
        """Some tables get crowded, and others are left to their timers."""
        self._weights = [self._random.choice((0.001, 0.2, 1, 3)) for _ in self._channels]

    def move(self, old, new):
        self._channels = [new if channel is old else channel for channel in self._channels]

    def next_deeds(self):
        """One deed, or several that race."""
        random = self._random
        if random.random() < 0.01:
            self.wander()
        (channel,) = random.choices(self._channels, self._weights)
        post = next(channel.tables(), None)
        if not (post and post.message.controls) or random.random() < 0.2:
            return [self._type(channel)]
        seen = self._seen[channel.place]
        seen.append((post.id, post.message))
        click = self._click(channel, *(random.choice(seen) if random.random() < 0.05 else seen[-1]))
        if click.control.endswith(("double", "split", "insure")) and random.random() < 0.3:
            return [click, self.deed(channel, ADMIN, f"admin chips take @{click.person} all")]
        if random.random() < 0.1:
            return [click, self._click(channel, *seen[-1])]
        return [click]

    def follow_up(self, deed, shown):
        """Fill in a form, or say yes to a question."""
        if isinstance(shown, Form):
            values = {"amount": self._random.choice(_AMOUNTS), "pairs": "5"}
            return self.deed(deed.channel, deed.person, "", shown.id, deed.message_id, values)
        if shown and deed.line in ("me forget", "admin chips reset"):
            return self.deed(deed.channel, deed.person, "", shown.controls[0][0].id)
        return None

    def deed(self, *details):
        return Deed(next(self._ids), *details)

    def _type(self, channel):
        choice = self._random.choice
        (line,) = self._random.choices(list(_LINES), _LINES.values())
        line = line.format(amount=choice(_AMOUNTS), other=choice(PEOPLE), rule=choice(_RULES))
        return self.deed(channel, ADMIN if line.startswith("admin") else choice(PEOPLE), line)

    def _click(self, channel, post_id, message):
        random = self._random
        buttons = [button for row in message.controls for button in row]
        (button,) = random.choices(buttons, [_APPEAL.get(each.label, 1) for each in buttons])
        news = [line for block in message.blocks if isinstance(block, Text) for line in block.lines]
        called = [span.id for line in news for span in line if isinstance(span, Mention)]
        person = random.choice(called if called and random.random() < 0.9 else PEOPLE)
        return self.deed(channel, person, "", button.id, post_id)
