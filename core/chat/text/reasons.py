"""Words the reason why a move is the best, from the exact chances of its situation.

The sentences speak of "another card" and of a hand "as it is", so they suit every game's words.
"""

import math
from collections.abc import Iterator

from core.chat.text.catalogue import Listed, Percent, Phrase, Rounded
from core.chat.text.terms import label_of
from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Move, Situation
from core.game.outcomes import Outcome
from core.house.coaching.grading import Mark, losses
from core.odds.chances import Chances
from core.odds.hands import ACE, CARDS
from core.odds.payoffs import DEALER_BUST
from core.odds.solver import Solution

_NEAR_BETS = 0.1
"""The most that a runner-up may lose against the best move, in initial bets, and be tempting."""
_HIT_OR_STAND = Move.HIT, Move.STAND


def reason(
    solution: Solution, situation: Situation, chosen: Move | None = None
) -> list[list[Phrase]]:
    """Return the lines that explain the best move in a situation, each as a few sentences.

    The best move is compared with the `chosen` move if that is another, or else with the runner-up.
    """
    return _Reason(solution, situation).lines(chosen)


class _Reason:
    def __init__(self, solution: Solution, situation: Situation) -> None:
        self._rules, self._game = solution.rules, game_of(solution.rules)
        self._hand, self._hands = situation.hand, situation.hands
        self._dealer = Hand(situation.upcards)
        self._values, self._losses = solution.values(situation), losses(solution, situation)
        self._best, *self._others = self._values
        self._chances = Chances(situation, solution.rules)
        self._bust = self._chances.of_drawing_to(lambda hand: hand.is_bust)

    def lines(self, chosen: Move | None) -> list[list[Phrase]]:
        if Move.DECLINE in self._values:
            return [list(self._for_an_offer(self._best))]
        sentences = list(self._for_a_turn())
        if not self._others:
            return [sentences]
        rival = (
            chosen if chosen in self._others else min(self._others, key=self._losses.__getitem__)
        )
        if rival is chosen or self._losses[rival] <= _NEAR_BETS:
            sentences += self._against(rival)
        return [sentences, [self._averages(rival)]]

    def _for_a_turn(self) -> Iterator[Phrase]:
        return {
            Move.HIT: self._for_hitting,
            Move.STAND: self._for_standing,
            Move.DOUBLE: self._for_doubling,
            Move.SPLIT: self._for_splitting,
            Move.SURRENDER: self._for_surrendering,
            Move.RESCUE: self._for_rescuing,
        }[self._best]()

    def _for_an_offer(self, best: Move) -> Iterator[Phrase]:
        blackjack = Percent(self._chances.dealer_blackjack, 1)  # 33% would read as one in three.
        yield Phrase("The dealer has a blackjack {share} of the time.", share=blackjack)
        if best is Move.SURRENDER:
            yield Phrase("Playing on would lose more than half your bet on average.")
        elif best is Move.EVEN_MONEY:
            yield Phrase("On so small a bet, rounding leaves too little of the 3:2 to wait for.")
        elif Move.EVEN_MONEY in self._values:
            yield Phrase("The rest of the time you get 3:2, which is worth more than a sure 1:1.")
        else:
            if Move.INSURE in self._values:
                yield Phrase("Insurance breaks even only if that happens one time in three.")
            if Move.SURRENDER in self._values:
                yield Phrase("Playing this hand is better on average than giving up half the bet.")

    def _for_hitting(self) -> Iterator[Phrase]:
        if by_length := self._winning_by_length():
            yield by_length
            return
        yield self._as_it_is()
        if not self._bust:
            yield Phrase("No card can bust it.")
        else:
            yield Phrase(
                "Another card busts it {share} of the time, but is worth the risk.",
                share=_share(self._bust),
            )
        if bonus := self._chances.of_drawing_to(lambda hand: self._won(hand) in self._game.bonuses):
            yield Phrase(
                "That card makes a 21 with a bonus {share} of the time.", share=_share(bonus)
            )

    def _for_standing(self) -> Iterator[Phrase]:
        yield self._as_it_is()
        if Move.RESCUE in self._values:
            yield Phrase("That is often enough to leave twice the bet on it.")
        elif not self._dealer_stands:
            yield self._against_a_card()

    def _for_doubling(self) -> Iterator[Phrase]:
        yield self._winning_by_length() or self._once_doubled()
        yield Phrase("That is good enough to risk a second bet.")

    def _for_splitting(self) -> Iterator[Phrase]:
        apart, together, *_ = self._values.values()
        if self._hand.cards[0].is_ace:
            ten = self._chances.of_drawing_to(lambda hand: hand.cards[-1].value == 10)
            yield Phrase(
                "Each ace makes 21 with its next card {share} of the time.", share=_share(ten)
            )
        else:
            yield self._as_it_is()
        if apart < 0:
            yield Phrase("The pair loses on average either way, but less if you split.")
        elif together < 0:
            yield Phrase("On average the pair loses if you keep it, and gains if you split.")
        else:
            yield Phrase("The pair gains on average either way, but more if you split.")

    def _for_surrendering(self) -> Iterator[Phrase]:
        yield self._as_it_is()
        if self._bust:
            yield Phrase("Another card busts it {share} of the time.", share=_share(self._bust))
        yield Phrase("Playing on would lose more than half your bet on average.")

    def _for_rescuing(self) -> Iterator[Phrase]:
        yield self._as_it_is()
        yield Phrase("That is too seldom to leave twice the bet on it.")

    def _against(self, move: Move) -> Iterator[Phrase]:
        """Yield why a double, a split or a surrender falls short of the best move."""
        if Mark.of(self._losses[move]) is Mark.BEST:
            return
        blackjack = self._chances.dealer_blackjack
        # If a blackjack left the second bet alone, the move would gain this much, and be best.
        if move in (Move.DOUBLE, Move.SPLIT) and self._losses[move] < blackjack:
            yield Phrase(
                "The dealer gets a blackjack {share} of the time, and would take a second bet too.",
                share=_share(blackjack),
            )
        elif move is Move.DOUBLE:
            yield self._against_doubling().given(move=label_of(move, self._rules))
        elif move is Move.SPLIT:
            yield self._against_splitting()
        elif move is Move.SURRENDER and self._average(self._best) < 0:
            yield Phrase("Surrendering is a sure loss, and playing on loses less on average.")
        elif move is Move.SURRENDER:
            yield Phrase("Surrendering would give up a hand that gains on average.")

    def _against_doubling(self) -> Phrase:
        if self._average(Move.DOUBLE) < 0:
            return Phrase("{move} would put a second bet on a hand that then loses on average.")
        if self._best is Move.SPLIT:
            return Phrase("A second bet gains more on a second hand than on this one.")
        if self._best is Move.STAND:
            return Phrase("{move} forces a card on you, which costs more than a second bet gains.")
        if Move.HIT in self._moves_once_doubled:
            return Phrase("It is better to see another card before you raise the bet.")
        if self._game.bonuses:
            return Phrase(
                "{move} gives up further cards and any bonus, which are worth more than a "
                "second bet."
            )
        return Phrase(
            "{move} allows just one card, and being free to take more is worth more than a "
            "second bet."
        )

    def _against_splitting(self) -> Phrase:
        if self._best is Move.SURRENDER:
            return Phrase("Even if you split, the pair loses more than a surrender.")
        if self._average(self._best) < 0:
            return Phrase("Splitting would make two hands that together lose more than this one.")
        if self._average(Move.SPLIT) < 0:
            return Phrase("Splitting would turn a hand that gains on average into two that lose.")
        return Phrase("Splitting would make two hands that together gain less than this one.")

    def _averages(self, rival: Move) -> Phrase:
        """Return the average results of the best move and its rival, side by side.

        The reason for a hit or a stand weighs one against the other, so it gets both.
        """
        shown = {self._best, rival, *(_HIT_OR_STAND if self._best in _HIT_OR_STAND else ())}
        moves = sorted(
            (move for move in self._losses if move in shown), key=self._losses.__getitem__
        )
        results = [100 * self._average(move) for move in moves]
        places = _places_to_tell_apart(*results[:2])
        each = [
            (
                Phrase("{move} loses {amount}") if result < 0 else Phrase("{move} gains {amount}")
            ).given(move=label_of(move, self._rules), amount=Rounded(abs(result), places))
            for move, result in zip(moves, results, strict=True)
        ]
        return Phrase("On average, from a bet of 100: {results}.", results=Listed(each))

    def _average(self, move: Move) -> float:
        """Return a move's expected net in initial bets. A bad split is not repeated."""
        return self._values[self._best] - self._losses[move]

    def _as_it_is(self) -> Phrase:
        """Return how the hand fares with no more cards."""
        if Move.STAND not in self._values:
            return Phrase("The rules do not let you stop on {total}.", total=self._hand.total.value)
        win = self._chances.standing.win
        if self._dealer_stands:
            return (
                Phrase("The dealer must stop on {total}, so this hand wins as it is.")
                if round(win)
                else Phrase("The dealer must stop on {total}, so this hand loses as it is.")
            ).given(total=self._dealer.total.value)
        return (
            Phrase("As it is, this hand wins only when the dealer busts: {share} of the time.")
            if math.isclose(win, self._chances.dealer_bust)
            else Phrase("As it is, this hand wins {share} of the time.")
        ).given(share=_share(win))

    def _once_doubled(self) -> Phrase:
        later_moves = self._moves_once_doubled
        if Move.HIT in later_moves and not self._bust:
            return Phrase("This hand gains on average: no card can bust it, and it may take more.")
        if Move.HIT in later_moves:
            return Phrase(
                "This hand gains on average: it survives the next card {share} of the time, "
                "and may then take more.",
                share=_share(1 - self._bust),
            )
        win, loss = self._chances.after_one_card
        if Move.RESCUE in later_moves and win <= loss:
            return Phrase(
                "With just one more card, this hand wins {win} of the time, "
                "and after a poor card you can rescue half the stake.",
                win=_share(win),
            )
        places = int(round(win, 2) == round(loss, 2))
        return Phrase(
            "With just one more card, this hand wins {win} of the time and loses {loss}.",
            win=Percent(win, places),
            loss=Percent(loss, places),
        )

    def _against_a_card(self) -> Phrase:
        if self._bust:
            return Phrase(
                "Another card busts it {share} of the time, and is not worth the risk.",
                share=_share(self._bust),
            )
        total = self._hand.total.value
        worse = self._chances.of_drawing_to(lambda hand: hand.total.value < total)
        return Phrase("Another card lowers its total {share} of the time.", share=_share(worse))

    def _winning_by_length(self) -> Phrase | None:
        """Return the chance of a charlie or a trick, if the hand is one card short of one."""
        for outcome, phrase in (
            (Outcome.CHARLIE, Phrase("One more card makes a charlie {share} of the time.")),
            (Outcome.TRICK, Phrase("One more card makes a five-card trick {share} of the time.")),
        ):
            if self._won(self._one_card_longer) is outcome:
                return phrase.given(share=_share(1 - self._bust))
        return None

    def _won(self, hand: Hand) -> Outcome:
        """Return the outcome by which a hand would win, if the dealer bust."""
        return self._game.outcome(hand, DEALER_BUST, self._rules)

    @property
    def _one_card_longer(self) -> Hand:
        """The hand with an ace, which busts no hand that may still take a card."""
        return self._hand.with_card(CARDS[ACE])

    @property
    def _moves_once_doubled(self) -> tuple[Move, ...]:
        doubled = self._one_card_longer.ended("doubled")
        return self._game.legal_moves(doubled, self._hands, self._rules)

    @property
    def _dealer_stands(self) -> bool:
        """True if the dealer's whole hand is face up, and takes no more cards."""
        dealer = self._dealer
        return len(dealer.cards) == 2 and not self._game.dealer_draws(dealer, self._rules)


def _places_to_tell_apart(one: float, other: float) -> int:
    """Return the fewest decimals with which two numbers differ, or 1 if the numbers are equal."""
    return next((n for n in range(1, 8) if round(one, n) != round(other, n)), 1)


def _share(chance: float) -> Percent:
    """Return a chance in whole percent, or with a decimal if it would wrongly read as certain."""
    is_nearly_certain = 1e-9 < min(chance, 1 - chance) <= 0.005
    return Percent(chance, int(is_nearly_certain))
