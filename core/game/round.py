"""The state of one dealt round, and whose decision it waits for. The `Dealer` advances it."""

from dataclasses import InitVar, dataclass, field
from operator import not_
from typing import Annotated, Literal

from pydantic import Field

from core.game import refusals
from core.game.bets import Bet
from core.game.cards import Card
from core.game.games import game_of
from core.game.hand import Hand
from core.game.log import Absence, Entry
from core.game.moves import Move, Situation, least_cost, situation_of
from core.game.rules import Rules


@dataclass(slots=True)
class Spot:
    """One player's bet and hands in a round. They are played out even if the player leaves."""

    seat: int
    player: str
    bet: Bet
    hands: list[Hand]
    insurance: int = 0
    offers: tuple[Move, ...] = ()
    """The answers to an open offer, such as insure or decline. Empty if no offer is open."""
    absence: Absence | None = None
    hinted: bool = False
    hand_index: int = 0
    """The index of the hand in play, or of the last hand once all are over."""
    moved_at: float = 0
    presses: tuple[float, ...] = ()
    """The platform's times of the player's button presses, to detect double clicks.

    Recorded only when all play at once.
    """
    nudged: bool = False
    """True if the player has used half the time for this decision, and is due a reminder."""
    turn: Annotated[Situation | None, Field(exclude=True)] = field(
        default=None, init=False, repr=False, compare=False
    )
    """A cache of the spot's current `Situation`, assuming enough chips. It is not stored."""


@dataclass(slots=True)
class Round:
    """One round from the deal to the payouts, including the dealer's hidden cards."""

    rules: Rules
    shoe: str
    """The commitment (the hash that fixes the seed) of the shoe that deals the round."""
    spots: list[Spot]
    contribution: str | None = None
    """The players' input to the shuffle, if this round is the first of its shoe."""
    former_rules: Rules | None = None
    """The previous rules, if they changed too close to this deal to be announced before it."""
    dealer: Hand = field(default=Hand(()))
    """The dealer's face-up cards."""
    hole: Card | None = field(default=None, repr=False)
    phase: Literal["offers", "turns", "over"] = "offers"
    spot_index: int = 0
    """The index of the spot whose turn it is. Unused when all play at once."""
    step: int = 1
    log: list[Entry] = field(default_factory=list)
    stored_index: InitVar[Annotated[int, Field(validation_alias="hand_index")]] = 0
    """The current spot's `hand_index`, which format 1 stored on the round. Only read on loading."""
    second_hole: Annotated[Card | None, Field(exclude_if=not_)] = field(default=None, repr=False)
    dealt_at: float = 0

    def __post_init__(self, stored_index: int) -> None:
        if stored_index:
            for spot in self.spots[self.spot_index : self.spot_index + 1]:
                spot.hand_index = stored_index

    @property
    def upcard(self) -> Card | None:
        return self.dealer.cards[0] if self.dealer.cards else None

    @property
    def holes(self) -> list[Card]:
        """The dealer's cards that lie face down, in the order of the deal."""
        return [card for card in (self.hole, self.second_hole) if card]

    def spot_of(self, player: str) -> Spot | None:
        for spot in self.spots:
            if spot.player == player:
                return spot
        return None

    def waiting_for(self) -> list[Spot]:
        if self.phase == "turns":
            if self.rules.pace == "turns":
                return [self.spots[self.spot_index]]
            return [spot for spot in self.spots if self.moves(spot)]
        return [spot for spot in self.spots if spot.offers]

    def spot_to_decide(self, player: str) -> Spot:
        """Return the player's spot if the round is waiting for it, or raise a `Refusal`."""
        spot = self.spot_of(player)
        if self.phase == "turns" and self.rules.pace == "turns":
            if spot is not (on_turn := self.spots[self.spot_index]):
                raise refusals.NotYourTurn(on_turn.player)
            return on_turn
        if spot and self.phase == "offers" and not spot.offers:
            raise refusals.AwaitingOffers
        return self.spot_to_advise(player)

    def spot_to_advise(self, player: str) -> Spot:
        """Return the player's spot if it has a decision now or to come, or raise a `Refusal`."""
        spot = self.spot_of(player)
        if spot is None or self.phase == "over":
            raise refusals.NoHand
        if spot.absence or not self.moves(spot):
            raise refusals.NothingToDecide
        return spot

    def moves(self, spot: Spot) -> tuple[Move, ...]:
        """Return the legal moves at the spot's next decision, even those it cannot pay for."""
        if spot.offers:
            return spot.offers
        hand = spot.hands[spot.hand_index]
        return game_of(self.rules).legal_moves(hand, len(spot.hands), self.rules)

    def situation(self, spot: Spot, funds: int) -> Situation:
        """Return the spot's next decision, with only the moves that `funds` can pay for."""
        hand = spot.hands[spot.hand_index]
        if spot.turn and funds >= hand.bet:
            return spot.turn
        moves = tuple(move for move in self.moves(spot) if least_cost(move, hand.bet) <= funds)
        return situation_of(hand, self.dealer.cards, len(spot.hands), moves)

    def shown(self) -> list[Card]:
        cards: list[Card] = []
        for spot in self.spots:
            for hand in spot.hands:
                cards += hand.cards
        cards += self.dealer.cards
        return cards
