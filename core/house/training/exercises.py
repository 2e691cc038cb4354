"""Turns exercises into situations, and finds the exercises that practise a habit."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from itertools import islice, product
from random import Random

from cachetools import LRUCache

from core.game.cards import Card
from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Move, Situation, situation_of
from core.game.rules import Rules
from core.house.coaching.grading import Mark, losses
from core.house.coaching.habits import Habit
from core.house.model.practice import Exercise, Occasion
from core.odds.hands import WHOLE_BET, chance_of_deal, shoe_of
from core.odds.positions import LEAST_LEAD, Difficulty, Position, lead_of, positions_of
from core.odds.solver import Solution, odds_key

_by_habit: LRUCache[Hashable, list[Exercise]] = LRUCache(512)
"""The cache of `Exercises.for_habit`."""
_MOST_DEALS = 64
"""How many of a habit's deals are valued. The rest are long hands, which would rarely be picked."""


class Exercises:
    """The exercises under one set of rules. Each has one clear best move, as a position has."""

    def __init__(self, rules: Rules, solution: Solution) -> None:
        self.rules, self.solution = rules, solution
        self.positions = positions_of(solution)
        self._game = game_of(rules)

    def can_ask(self, exercise: Exercise) -> bool:
        """True if an exercise of this game can come up under these rules, and has a best move."""
        position, occasion = exercise
        if occasion == "turn":
            return self.positions.difficulty_of(position) is not None
        cards, upcards = position.cards()
        shoe, copies = shoe_of(self.rules), Counter(card.value for card in (*cards, *upcards))
        if any(count > shoe[value - 1] for value, count in copies.items()):
            return False
        situation = self._situation(cards, upcards, occasion)
        return len(situation.moves) > 1 and lead_of(self.solution, situation) >= LEAST_LEAD

    def is_easy(self, exercise: Exercise) -> bool:
        position, occasion = exercise
        return occasion == "turn" and self.positions.difficulty_of(position) is Difficulty.EASY

    def pick(self, exercises: Sequence[Exercise], random: Random) -> Exercise:
        """Return one of the exercises, each as often as a shoe deals its hand."""
        shoe = shoe_of(self.rules)
        hands = [Hand(tuple(each.position.cards()[0])) for each in exercises]
        return random.choices(exercises, [chance_of_deal(hand, (), shoe) for hand in hands])[0]

    def deal(self, exercise: Exercise, random: Random) -> Situation:
        """Return the exercise as a situation, with real cards."""
        dealt = self.positions.deal(exercise.position, random)
        return self._situation(dealt.cards, dealt.upcards, exercise.occasion)

    def for_habit(self, habit: Habit) -> list[Exercise]:
        """Return the exercises that fit a habit, and in which the habit's move is a mistake.

        If the habit's best move is best in any of them, only those are returned.
        """
        key = odds_key(self.rules), self.rules.insurance, habit
        if key not in _by_habit:
            found = dict(self._mistakes(habit)) if habit.game == self.rules.game else {}
            same = [each for each in found if self._game.word_for(found[each]) == habit.best]
            _by_habit[key] = same or list(found)
        return _by_habit[key]

    def _mistakes(self, habit: Habit) -> Iterator[tuple[Exercise, Move]]:
        """Yield each exercise in which the habit's move is a mistake, with its best move."""
        occasions: list[Occasion] = ["doubled"] if habit.is_doubled else ["turn", "offer"]
        deals = islice(habit.deals(self.rules), _MOST_DEALS)
        for (cards, upcards), occasion in product(deals, occasions):
            situation = self._situation(cards, upcards, occasion)
            move = habit.move_among(situation.moves, self._game)
            if move and self.can_ask(exercise := Exercise(Position.of(situation), occasion)):
                lost = losses(self.solution, situation)
                if Mark.of(lost[move]) is Mark.MISTAKE:
                    yield exercise, next(iter(lost))

    def _situation(
        self, cards: Sequence[Card], upcards: Sequence[Card], occasion: Occasion
    ) -> Situation:
        """Return the situation on that occasion. It has no moves if the occasion never comes."""
        rules, game = self.rules, self._game
        hand = Hand(tuple(cards), WHOLE_BET, ending="doubled" if occasion == "doubled" else None)
        moves: tuple[Move, ...] = ()
        if occasion == "offer":
            if len(cards) == 2 and len(upcards) == 1:
                moves = game.offers(hand, upcards[0], rules)
        elif occasion == "turn" or Move.DOUBLE in game.possible_moves(rules):
            moves = game.legal_moves(hand, 1, rules)
        return situation_of(hand, upcards, 1, moves)
