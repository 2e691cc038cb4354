"""Words the reason why a move is the best, from the exact chances of its situation.

The sentences speak of "another card" and of a hand "as it is", so they suit every game's words.
"""

import math
from collections.abc import Iterator

from core.chat.text.catalogue import Percent, Phrase
from core.game.games import game_of
from core.game.hand import Hand
from core.game.moves import Move, Situation
from core.game.outcomes import Outcome
from core.odds.chances import Chances
from core.odds.hands import ACE, CARDS
from core.odds.payoffs import DEALER_BUST
from core.odds.solver import Solution


def reason(solution: Solution, situation: Situation) -> list[Phrase]:
    """Return the few sentences that explain the best move in a situation."""
    return list(_Reason(solution, situation).sentences())


class _Reason:
    def __init__(self, solution: Solution, situation: Situation) -> None:
        self._rules, self._game = solution.rules, game_of(solution.rules)
        self._hand, self._hands = situation.hand, situation.hands
        self._dealer = Hand(situation.upcards)
        self._values = solution.values(situation)
        self._chances = Chances(situation, solution.rules)
        self._bust = self._chances.of_drawing_to(lambda hand: hand.is_bust)

    def sentences(self) -> Iterator[Phrase]:
        best = next(iter(self._values))
        if Move.DECLINE in self._values:
            return self._for_an_offer(best)
        return {
            Move.HIT: self._for_hitting,
            Move.STAND: self._for_standing,
            Move.DOUBLE: self._for_doubling,
            Move.SPLIT: self._for_splitting,
            Move.SURRENDER: self._for_surrendering,
            Move.RESCUE: self._for_rescuing,
        }[best]()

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
                yield Phrase("Insurance breaks even only at one time in three.")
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
        yield Phrase("That is worth twice the bet.")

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
            yield Phrase("The pair loses on average either way, but less as two hands.")
        elif together < 0:
            yield Phrase("On average the pair loses as one hand, and gains as two.")
        else:
            yield Phrase("The pair gains on average either way, but more as two hands.")

    def _for_surrendering(self) -> Iterator[Phrase]:
        yield self._as_it_is()
        if self._bust:
            yield self._against_a_card()
        yield Phrase("Playing on would lose more than half your bet on average.")

    def _for_rescuing(self) -> Iterator[Phrase]:
        yield self._as_it_is()
        yield Phrase("That is too seldom to leave twice the bet on it.")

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
        doubled = self._one_card_longer.ended("doubled")
        later_moves = self._game.legal_moves(doubled, self._hands, self._rules)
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
            return Phrase("Another card busts it {share} of the time.", share=_share(self._bust))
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
    def _dealer_stands(self) -> bool:
        """True if the dealer's whole hand is face up, and takes no more cards."""
        dealer = self._dealer
        return len(dealer.cards) == 2 and not self._game.dealer_draws(dealer, self._rules)


def _share(chance: float) -> Percent:
    """Return a chance in whole percent, or with a decimal if it would wrongly read as certain."""
    is_nearly_certain = 1e-9 < min(chance, 1 - chance) <= 0.005
    return Percent(chance, int(is_nearly_certain))
