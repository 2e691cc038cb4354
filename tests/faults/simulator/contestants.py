"""What people do about tournaments. They too know nothing but what the chat shows them."""

from collections import defaultdict, deque
from itertools import cycle

from core.chat.form import Form
from core.chat.message import people_in
from tests.faults.simulator.channels import has_moves, is_question, lines_of, named_in, says
from tests.faults.simulator.crowd import GUESTS, PEOPLE
from tests.faults.simulator.platform import ADMIN
from tests.faults.simulator.seals import TELLING_BETS

_FIELD = [*PEOPLE, *GUESTS[:6]]
_SIZES = (1, 2, 3, 4, 7, 8, 8, 8, 9)
_AT_ONCE = 2
_UPSETS = {
    "tournament join": 2,
    "tournament leave": 3,
    "tournament standings": 2,
    "tournament play 25": 2,
    "play stand": 2,
    "bet 25": 8,
    "join": 1,
    "leave": 1,
    "table": 1,
    "daily": 1,
    "bailout": 2,
    "me forget": 1,
    "me break 1h": 0.5,
    "admin tournament open in:1m": 1,
    "admin tournament start": 0.5,
    "admin tournament cancel": 1,
    "admin ban @{other}": 0.7,
    "admin kick @{other}": 1,
    "admin close": 0.5,
    "admin chips take @{other} all": 0.5,
    "admin chips reset": 0.2,
    "admin season end reset": 0.2,
}


class Contestants:
    def __init__(self, random, crowd):
        self._random = random
        self._crowd = crowd
        self._sizes = {}  # by place: how many entrants the admin waits for
        self._screens = defaultdict(dict)  # by place and person: their last qualifier message
        self._seen = deque(maxlen=30)
        self._bets = cycle(TELLING_BETS)

    def next_deeds(self):
        random, channels = self._random, self._crowd.channels
        held = [(each, post) for each in channels if (post := next(each.notices(), None))]
        if not held or (len(held) < _AT_ONCE and random.random() < 0.01):
            return [self._open(random.choice(channels))]
        channel, notice = random.choice(held)
        self._seen.append((channel, notice.id, notice.message))
        deeds = self._play(channel, notice)
        if random.random() < 0.08:
            deeds.append(self._upset(channel, deeds[0].person))
        if random.random() < 0.02:
            channel, *old = random.choice(self._seen)
            deeds.append(self._crowd.press(channel, random.choice(_FIELD), *old))
        return deeds

    def follow_up(self, deed, shown):
        """Keep a qualifier's table to play on, and lift a ban soon."""
        channel, person = deed.channel, deed.person
        if isinstance(shown, Form):
            return None
        if deed.line.startswith("admin tournament") and is_question(shown):
            return self._crowd.press(channel, ADMIN, f"private-{deed.id}", shown)
        if shown and shown.title.startswith("Qualifier"):
            self._screens[channel.place][person] = f"private-{deed.id}", shown
        elif deed.line.startswith("admin ban"):
            unban = self._crowd.deed(channel, ADMIN, deed.line.replace("ban", "unban"))
            unban.after_seconds = self._random.uniform(0, 9)
            return unban
        return None

    def _open(self, channel):
        choice = self._random.choice
        self._sizes[channel.place] = choice(_SIZES)
        terms = f"hands:3 buy-in:{choice((0, 25, 25, 101))} prize:{choice((0, 333))} in:1m"
        terms += choice(("", " repeat:daily"))
        return self._crowd.deed(channel, ADMIN, f"admin tournament open {terms}")

    def _play(self, channel, notice):
        if says(notice.message, "Entries are open"):
            return self._enter(channel, notice)
        if says(notice.message, "The qualifier is on"):
            return self._qualify(channel, notice)
        table = next(channel.tables(), None)
        if table and table.message.title.startswith("Tournament final ·"):
            return self._play_final(channel, table)
        if table and has_moves(table.message) and says(notice.message, "once its round has ended"):
            return [self._crowd.click(channel, table.id, table.message)]
        rows = [line for line in lines_of(notice.message) if "is ready" not in str(line)]
        person = self._random.choice([who for row in rows for who in named_in(row)] or _FIELD)
        return [self._crowd.press(channel, person, notice.id, notice.message, "Play")]

    def _enter(self, channel, notice):
        random, entered = self._random, people_in(notice.message)
        self._screens.pop(channel.place, None)
        if (wanted := self._sizes.get(channel.place, 2) - len(entered)) <= 0:
            return [self._crowd.deed(channel, ADMIN, "admin tournament start")]
        comers = random.sample([each for each in _FIELD if each not in entered], min(wanted, 3))
        return [
            self._crowd.press(channel, who, notice.id, notice.message, "Join") for who in comers
        ]

    def _qualify(self, channel, notice):
        random, screens = self._random, self._screens[channel.place]
        call = next(channel.calls(), notice)
        called = call.message.notify or _FIELD
        playing = [who for who in called if who not in screens or screens[who][1].controls]
        person = random.choice(playing or called)
        if person in screens and playing and random.random() < 0.9:
            return self._crowd.maybe_twice(self._crowd.press(channel, person, *screens[person]))
        press = self._crowd.press(channel, person, call.id, call.message, "Play")
        return self._crowd.maybe_twice(press)

    def _play_final(self, channel, table):
        rows = [line for line in lines_of(table.message) if "has not bet yet" in str(line)]
        if not rows:
            return self._crowd.maybe_twice(self._crowd.click(channel, table.id, table.message))
        (person,) = named_in(self._random.choice(rows))
        if self._random.random() < 0.3:
            return [self._crowd.press(channel, person, table.id, table.message)]
        return [self._crowd.deed(channel, person, f"bet {next(self._bets)}")]

    def _upset(self, channel, player):
        """Often it races with a move of the person whom it is about."""
        random = self._random
        (line,) = random.choices(list(_UPSETS), _UPSETS.values())
        person = player if player != ADMIN and random.random() < 0.5 else random.choice(_FIELD)
        if line.startswith("me break") and person in PEOPLE:  # It would outlast the run.
            line = "tournament leave"
        if line.startswith("bet") and random.random() < 0.5:
            channel = random.choice(self._crowd.channels)
        typist = ADMIN if line.startswith("admin") else person
        return self._crowd.deed(channel, typist, line.format(other=person))
