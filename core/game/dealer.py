"""Runs a round: the deal, the offers, the peek, the turns, the dealer's hand and the payouts.

`Dealer` knows the order of the phases and how each move is applied. It asks the `Game` for
everything that differs between variants, such as the legal moves and the payouts.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache

from core.game import refusals
from core.game.bets import Amount, chips_for
from core.game.cards import PACK, Card
from core.game.events import Event, Paid, Raised
from core.game.games.game import Game
from core.game.hand import Hand, makes_blackjack, may_be_blackjack
from core.game.log import DEALER, Absence, Dealt, Decided, Revealed, Settled, Wagered
from core.game.moves import Move, Situation, full_insurance, least_cost, situation_of
from core.game.outcomes import Outcome
from core.game.round import Round, Spot
from core.game.shoe import Shoe
from core.game.shuffle import CardSource
from core.game.side_bets import INSURANCE_PAYS, PAYTABLES, side_bet_result

# Log entries are frozen, so they can be cached: a lookup is faster than building a new entry.
_settled = lru_cache(maxsize=1024, typed=True)(Settled)


@cache
def _dealt(seat: int, hand: int, code: str) -> Dealt:
    return Dealt(seat, hand, PACK.get(code))


@cache
def _revealed(code: str) -> Revealed:
    return Revealed(PACK[code])


@dataclass(slots=True)
class Dealer:
    """Runs one round. Each public method advances it to a player's next decision, or to its end."""

    round: Round
    game: Game
    shoe: Shoe
    cards: CardSource
    events: list[Event]

    def deal(self) -> None:
        round_ = self.round
        for spot in round_.spots:
            round_.log.append(Wagered(spot.seat, spot.bet))
        for showing in self.game.dealer_shows(round_.rules):
            for spot in round_.spots:
                self._deal_to(spot, 0)
            if showing == "face up":
                self._deal_to_self()
            elif showing == "face down":
                self._deal_face_down()
        if upcard := round_.upcard:
            for spot in round_.spots:
                if spot.bet.has_sides:
                    self._settle_side_bets(spot, upcard)
                spot.offers = self.game.offers(spot.hands[0], upcard, round_.rules)
        self._advance()

    def play(self, spot: Spot, move: Move, funds: int, insurance: Amount) -> None:
        """Apply a move for a spot that the round is waiting for, or raise a `Refusal`."""
        situation = self.round.situation(spot, funds)
        if move not in situation.moves and move not in (legal := self.round.moves(spot)):
            raise refusals.IllegalMove(move, legal, self.round.rules.game)
        if move is Move.INSURE:
            stake = _insurance_stake(insurance, spot.bet.main, funds)
        else:
            stake = least_cost(move, spot.bet.main)
        if stake > funds:
            raise refusals.ShortOfChips(needed=stake, funds=funds)
        if stake:
            self.events.append(Raised(spot.player, move, stake))
        self._decide(spot, move, situation, stake)
        self._advance()

    def time_out(self, spots: list[Spot]) -> None:
        """Act for spots whose time ran out: decline an open offer, or else stand the hands."""
        for spot in spots:
            if spot.offers:
                self._decide_for(spot, Move.DECLINE, "timeout")
            else:
                spot.absence = "timeout"
        self._advance()

    def excuse(self, spot: Spot) -> None:
        """Act for a player who left: decline their offers, and stand their hands on their turn."""
        spot.absence = spot.absence or "left"
        if spot.offers:
            self._decide_for(spot, Move.DECLINE, "left")
        self._advance()

    def _decide_for(self, spot: Spot, move: Move, absence: Absence) -> None:
        self._decide(spot, move, self.round.situation(spot, funds=0), 0, absence)

    def _decide(
        self, spot: Spot, move: Move, seen: Situation, stake: int, absence: Absence | None = None
    ) -> None:
        round_, index = self.round, spot.hand_index
        hand = spot.hands[index]
        hinted = spot.hinted and not absence
        round_.log.append(Decided(spot.seat, index + 1, move, seen, stake, absence, hinted))
        match move:
            case Move.HIT:
                self._deal_to(spot, index)
            case Move.STAND:
                spot.hands[index] = hand.ended("doubled and stood" if hand.ending else "stood")
            case Move.DOUBLE:
                spot.hands[index] = hand.ended("doubled")
                self._deal_to(spot, index)
            case Move.SPLIT:
                halves = [Hand((card,), hand.bet, from_split=True) for card in hand.cards]
                spot.hands[index : index + 1] = halves
                self._deal_to(spot, index)
                self._deal_to(spot, index + 1)
            case Move.SURRENDER:
                spot.hands[0] = hand.ended("surrendered early" if spot.offers else "surrendered")
            case Move.RESCUE:
                spot.hands[index] = hand.ended("rescued")
            case Move.EVEN_MONEY:
                spot.hands[0] = hand.ended("took even money")
            case Move.INSURE:
                spot.insurance = stake
        spot.offers, spot.hinted, spot.nudged, spot.turn = (), False, False, None
        if round_.phase == "turns" and round_.rules.pace == "turns":
            round_.step += 1

    def _advance(self) -> None:
        round_ = self.round
        if round_.phase == "offers":
            for spot in round_.spots:
                if spot.offers:
                    return
            round_.phase = "turns"
            round_.step += 1
            if self._peek():
                self._finish()
                return
        if not (self._find_turn() if round_.rules.pace == "turns" else self._find_turns()):
            self._finish()

    def _peek(self) -> bool:
        """Peek for a dealer blackjack and settle insurance, if the rules have a peek.

        Return True if the peek found a blackjack.
        """
        round_ = self.round
        if not self.game.peeks(round_.rules):
            return False
        has_blackjack = makes_blackjack((*round_.dealer.cards, *round_.holes))
        if has_blackjack and self._is_a_hand_left():
            self._show_holes()
        self._settle_insurance()
        return has_blackjack

    def _find_turn(self) -> bool:
        """Advance to the next spot that has a decision to make. Return False if none is left."""
        round_ = self.round
        while round_.spot_index < len(round_.spots):
            if self._has_turn(round_.spots[round_.spot_index]):
                return True
            round_.spot_index += 1
        return False

    def _find_turns(self) -> bool:
        """Advance every spot, when all play at once. Return True if any has a decision to make.

        Players who left with an offer open are handled first, because a replay learns of their
        leaving first and must produce the same log.
        """
        known_gone = {e.seat for e in self.round.log if type(e) is Decided and e.absence == "left"}
        spots = sorted(self.round.spots, key=lambda spot: spot.seat not in known_gone)
        return bool([spot for spot in spots if self._has_turn(spot)])

    def _has_turn(self, spot: Spot) -> bool:
        """Advance to the spot's next hand that needs a decision. Return False if none does.

        An absent player's hands are played for them: each stands as soon as the game allows.
        """
        round_, hands = self.round, len(spot.hands)
        for index in range(spot.hand_index, hands):
            spot.hand_index = index
            while moves := self.game.legal_moves(spot.hands[index], hands, round_.rules):
                spot.turn = situation_of(spot.hands[index], round_.dealer.cards, hands, moves)
                if not spot.absence:
                    return True
                move = Move.STAND if Move.STAND in moves else Move.HIT
                self._decide_for(spot, move, spot.absence)
        return False

    def _finish(self) -> None:
        round_, game, rules = self.round, self.game, self.round.rules
        plays_out = self._is_total_awaited()
        if "after the turns" in game.dealer_shows(rules):
            if plays_out or self._is_blackjack_feared():
                self._deal_to_self()
            self._settle_insurance()
        elif plays_out or self._is_a_hand_left():
            self._show_holes()
        while plays_out and self.game.dealer_draws(round_.dealer, rules):
            self._deal_to_self()
        for spot in round_.spots:
            for number, hand in enumerate(spot.hands, start=1):
                outcome, wager = game.outcome(hand, round_.dealer, rules), hand.wager
                payout = game.payout(outcome, wager, rules)
                self._pay(spot, _settled(spot.seat, number, "hand", outcome, wager, payout))
        round_.phase = "over"

    def _is_total_awaited(self) -> bool:
        for spot in self.round.spots:
            for hand in spot.hands:
                if self.game.awaits_total(hand, self.round.rules):
                    return True
        return False

    def _is_blackjack_feared(self) -> bool:
        return may_be_blackjack(self.round.dealer.cards[0]) and any(
            spot.insurance or any(map(self.game.fears_blackjack, spot.hands))
            for spot in self.round.spots
        )

    def _is_a_hand_left(self) -> bool:
        hands = (hand for spot in self.round.spots for hand in spot.hands)
        return not all(hand.is_given_up or hand.is_bust for hand in hands)

    def _show_holes(self) -> None:
        round_ = self.round
        for card in round_.holes:
            round_.log.append(_revealed(card.code))
            round_.dealer = round_.dealer.with_card(card)
        round_.hole = round_.second_hole = None

    def _settle_side_bets(self, spot: Spot, upcard: Card) -> None:
        first, second = spot.hands[0].cards
        for side_bet, stake in spot.bet.sides.items():
            result = side_bet_result(side_bet, first, second, upcard)
            payout = stake * (PAYTABLES[side_bet][result] + 1) if result else 0
            self._pay(spot, Settled(spot.seat, 0, side_bet, result or Outcome.LOSS, stake, payout))

    def _settle_insurance(self) -> None:
        for spot in self.round.spots:
            if stake := spot.insurance:
                wins = self.round.dealer.is_blackjack
                outcome = Outcome.WIN if wins else Outcome.LOSS
                payout = stake * (INSURANCE_PAYS + 1) if wins else 0
                self._pay(spot, Settled(spot.seat, 0, "insurance", outcome, stake, payout))

    def _pay(self, spot: Spot, settled: Settled) -> None:
        self.round.log.append(settled)
        self.events.append(Paid(spot.player, settled))

    def _deal_to(self, spot: Spot, index: int) -> None:
        card = self.shoe.draw(self.cards)
        spot.hands[index] = spot.hands[index].with_card(card)
        self.round.log.append(_dealt(spot.seat, index + 1, card.code))

    def _deal_face_down(self) -> None:
        round_, card = self.round, self.shoe.draw(self.cards)
        if round_.hole:
            round_.second_hole = card
        else:
            round_.hole = card
        round_.log.append(_dealt(DEALER, 1, ""))

    def _deal_to_self(self) -> None:
        card = self.shoe.draw(self.cards)
        self.round.dealer = self.round.dealer.with_card(card)
        self.round.log.append(_dealt(DEALER, 1, card.code))


def _insurance_stake(amount: Amount, bet: int, funds: int) -> int:
    most = full_insurance(bet)
    stake = chips_for(amount, funds, 1, most)
    is_exact = isinstance(amount, int) or (isinstance(amount, Fraction) and funds > 0)
    if is_exact and not 1 <= stake <= most:
        raise refusals.OutsideLimits("insurance bet", stake, 1, most)
    return max(stake, 1)
