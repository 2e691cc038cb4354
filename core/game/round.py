"""The state of one dealt round, and whose decision it waits for. The dealer moves it on."""

from dataclasses import InitVar, dataclass, field
from operator import not_
from typing import Annotated, Literal

from pydantic import Field

from core.game import refusals
from core.game.bets import Bet
from core.game.cards import Card
from core.game.choices import Move, Situation, least_cost, situation_of
from core.game.games import game_of
from core.game.hand import Hand
from core.game.log import Absence, Entry
from core.game.rules import Rules


@dataclass(slots=True)
class Spot:
    """A player's part in the round. It is played out even if they leave their seat."""

    seat: int
    player: str
    bet: Bet
    hands: list[Hand]
    insurance: int = 0
    offers: tuple[Move, ...] = ()
    """Those still to be answered."""
    absence: Absence | None = None
    hinted: bool = False
    hand_index: int = 0
    """The hand in play, or the last once all are over."""
    moved_at: float = 0
    presses: tuple[float, ...] = ()
    """When the player moved by a button, by the platform's clock, where all play together."""
    nudged: bool = False
    """Half of the time for this decision is used, and the player should hear of it."""
    turn: Annotated[Situation | None, Field(exclude=True)] = field(
        default=None, init=False, repr=False, compare=False
    )
    """The turn that the dealer has found, chips aside. It only saves work, so is not stored."""


@dataclass(slots=True)
class Round:
    rules: Rules
    shoe: str
    """The shoe's commitment."""
    spots: list[Spot]
    contribution: str | None = None
    """What went into the shuffle, if this round opened its shoe."""
    former_rules: Rules | None = None
    """Those of the round before, if it was dealt too soon for the change to be announced."""
    dealer: Hand = field(default=Hand(()))
    """The cards that lie face up."""
    hole: Card | None = field(default=None, repr=False)
    phase: Literal["offers", "turns", "over"] = "offers"
    spot_index: int = 0
    """The spot on turn, where turns are taken."""
    step: int = 1
    log: list[Entry] = field(default_factory=list)
    stored_index: InitVar[Annotated[int, Field(validation_alias="hand_index")]] = 0
    """Format 1 stored here the `hand_index` of the spot on turn."""
    second_hole: Annotated[Card | None, Field(exclude_if=not_)] = field(default=None, repr=False)
    dealt_at: float = 0

    def __post_init__(self, stored_index: int) -> None:
        if stored_index:
            for spot in self.spots[self.spot_index : self.spot_index + 1]:
                spot.hand_index = stored_index

    @property
    def hand_index(self) -> int:
        """That of the first spot that the round is waiting for."""
        return next((spot.hand_index for spot in self.waiting_for()), 0)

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
        """The player's spot, if the round is waiting for it."""
        spot = self.spot_of(player)
        if self.phase == "turns" and self.rules.pace == "turns":
            if spot is not (on_turn := self.spots[self.spot_index]):
                raise refusals.NotYourTurn(on_turn.player)
            return on_turn
        if spot and self.phase == "offers" and not spot.offers:
            raise refusals.AwaitingOffers
        return self.spot_to_advise(player)

    def spot_to_advise(self, player: str) -> Spot:
        """The player's spot, if it has a decision to make, now or on its turn."""
        spot = self.spot_of(player)
        if spot is None or self.phase == "over":
            raise refusals.NoHand
        if spot.absence or not self.moves(spot):
            raise refusals.NothingToDecide
        return spot

    def moves(self, spot: Spot) -> tuple[Move, ...]:
        """What a spot may do at its next decision, chips aside."""
        if spot.offers:
            return spot.offers
        hand = spot.hands[spot.hand_index]
        return game_of(self.rules).legal_moves(hand, len(spot.hands), self.rules)

    def situation(self, spot: Spot, funds: int) -> Situation:
        """That of a spot's next decision."""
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
