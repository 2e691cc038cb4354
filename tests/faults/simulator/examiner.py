"""What must hold of puzzles, practice and earned titles."""

from collections import defaultdict

from core.game.seats import is_bot
from core.house.model.earned import EarnedTitle
from core.house.model.ledger import Movement
from core.house.model.practice import Practice
from core.house.model.puzzle import Puzzle, PuzzleTry
from core.house.store import stored
from core.house.store.changes import Award, CloseAccount, Count, Put

_MOVES = ("hit", "stand", "stand", "double", "twist", "stick")
_TITLES = ("Daily puzzle", "Practice")


def is_training(message):
    """Its cards come from no table's shoe."""
    return getattr(message, "title", "").startswith(_TITLES)


def training_line(random):
    command = random.choice(("puzzle", "puzzle", "practice"))
    return command if random.random() < 0.2 else f"{command} {random.choice(_MOVES)}"


class Examiner:
    def __init__(self, counts):
        self._counts = counts
        self._days = set()  # of server and midnight
        self._answers = defaultdict(tuple)  # by server, person and puzzle. An erasure leaves them.
        self._practised = {}  # by server and person: how many answers
        self._awarded = defaultdict(set)  # by the same
        self._wallets = set()  # of the same

    def judge(self, server, changes):
        """Yields what is wrong."""
        self._wallets |= {(server, each.person) for each in changes if isinstance(each, Movement)}
        for change in changes:
            match change:
                case Put(value=Puzzle(ends_at=midnight)):
                    if (server, midnight) in self._days:
                        yield f"{server.id} got a second puzzle in one day"
                    self._days.add((server, midnight))
                case Put(value=PuzzleTry() as attempt, key=key):
                    yield from self._try(server, key.name, attempt)
                    yield from _nothing_at_stake(changes)
                case Put(value=Practice(answers=answers), key=key):
                    step = answers - self._practised.get((server, key.name), 0)
                    self._practised[server, key.name] = answers
                    self._counts["practice answers"] += step
                    if step not in (0, 1):
                        yield f"{key.name}'s practice moved by {step} answers in one commit"
                    yield from _nothing_at_stake(changes)
                case Award(person=person) if is_bot(person):
                    yield f"a bot was awarded {change.title}"
                case Award(person=person, only_if=None):
                    if (server, person) in self._wallets or not change.needs_wallet:
                        self._awarded[server, person].add(change.title)
                case CloseAccount(person=person):
                    self._wallets.remove((server, person))
                    self._practised.pop((server, person), None)
                    self._awarded[server, person].clear()

    def _try(self, server, person, attempt):
        before = self._answers[server, person, attempt.puzzle_id]
        self._answers[server, person, attempt.puzzle_id] = answers = attempt.answers
        self._counts["puzzle answers"] += answers != before
        self._counts["puzzles finished"] += answers != before and len(answers) == 5
        if before not in (answers, answers[:-1]):
            yield f"{person}'s answers went from {before} to {answers}"

    async def titles(self, house):
        """Once every job is done. Yields what is wrong."""
        for server, person in {*self._awarded, *self._wallets}:
            earned = await house.context.read(server, stored.EARNED_TITLES.of(person))
            self._counts["earned titles"] += len(earned)
            # Only the commit script knows when a run of best moves is long enough.
            if earned.keys() - {EarnedTitle.BEST_MOVES} != self._awarded[server, person]:
                yield f"{person} has {sorted(earned)}, not {sorted(self._awarded[server, person])}"


def _nothing_at_stake(changes):
    for change in changes:
        if isinstance(change, Movement | Count):
            yield f"a puzzle or practice came with {change}"
