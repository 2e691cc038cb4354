"""Time and cards, under a test's control."""

from email.utils import formatdate
from random import Random

from core.game.cards import parse_cards
from core.game.shuffle import FairCards, StackedCards


class ManualClock:
    def __init__(self, now=1_800_000_000.0):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, seconds):
        self.now += seconds


def date_responses(app, clock):
    """Have a fake platform's `Date` header follow the clock that stamps its interactions."""

    async def add_date(request, response):
        response.headers["Date"] = formatdate(clock(), usegmt=True)

    app.on_response_prepare.append(add_date)


class RiggedCards:
    """Fair but seeded. `stack` puts cards on top of the next shoe that is shuffled."""

    def __init__(self, seed=0):
        self._fair = FairCards(Random(seed).randbytes)
        self._source = self._fair
        self.seeds = []

    def stack(self, cards):
        self._source = StackedCards(self._fair, parse_cards(cards))

    def new_seed(self):
        self.seeds.append(self._fair.new_seed())
        return self.seeds[-1]

    def shuffle(self, cards, seed, contribution, refill):
        return self._source.shuffle(cards, seed, contribution, refill)
