"""The house rules. Forms, completions, help and the rules file are all made from this model.

`Rules` asks its game for the defaults, so `Rules(game="pontoon")` is a whole Pontoon table. A round
stores every rule, so a later change of a default changes no record.
"""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from core.game.games import GAMES, GameName
from core.game.payout import Payout
from core.game.side_bets import SideBet

MAX_BET = 1_000_000_000
PLAYING_RULES = (
    *("decks", "penetration", "dealer_hits_soft_17", "blackjack_pays", "hole_card", "double_on"),
    *("double_after_split", "max_hands", "resplit_aces", "hit_split_aces", "surrender"),
    *("insurance", "charlie", "side_bets"),
)
"""The names of the house rules that are specific to a game, and do not carry over to another."""


@dataclass
class LimitsOutOfOrder(ValueError):
    min_bet: int
    max_bet: int

    def __str__(self) -> str:
        return f"min_bet ({self.min_bet:,}) must be no more than max_bet ({self.max_bet:,})"


@dataclass
class NotInGame(ValueError):
    """A house rule has a value that the chosen game does not allow."""

    game: GameName
    rule: str
    value: object

    def __str__(self) -> str:
        return f"{self.game} does not allow that value of {self.rule}"


def _in_order(side_bets: tuple[SideBet, ...]) -> tuple[SideBet, ...]:
    return tuple(side_bet for side_bet in SideBet if side_bet in side_bets)


class Rules(BaseModel):
    """A table's house rules. An omitted rule has its game's default; those below are classic's."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    game: GameName = Field(
        "classic",
        title="Game",
        description="Changing it in chat resets the rules of play to the new game's",
    )
    decks: int = Field(6, ge=1, le=8, title="Decks", description="Decks of cards in the shoe")
    penetration: float = Field(
        0.75,
        ge=0,
        le=0.9,
        title="Penetration",
        description="Share of the shoe dealt before a shuffle; 0 shuffles every round",
    )
    dealer_hits_soft_17: bool = Field(
        False,
        title="Dealer hits soft 17",
        description="The dealer draws to a 17 that counts an ace as 11",
    )
    blackjack_pays: Payout = Field(
        Payout.THREE_TO_TWO,
        title="Blackjack pays",
        description="The win for 21 in the first two cards",
    )
    hole_card: Literal["peek", "european"] = Field(
        "peek",
        title="Hole card",
        description="peek: the dealer checks for blackjack first; european: only after the turns",
    )
    double_on: Literal["any", "9-11", "10-11", "none"] = Field(
        "any",
        title="Double on",
        description="The totals that may be doubled; a range means hard totals",
    )
    double_after_split: bool = Field(
        True, title="Double after split", description="A split hand may be doubled"
    )
    max_hands: int = Field(
        4,
        ge=1,
        le=4,
        title="Most hands",
        description="Hands that one player may split to; 1 forbids splitting",
    )
    resplit_aces: bool = Field(
        False, title="Resplit aces", description="Split aces may be split again"
    )
    hit_split_aces: bool = Field(
        False, title="Hit split aces", description="Split aces play on; otherwise one card each"
    )
    surrender: Literal["none", "late", "early"] = Field(
        "late",
        title="Surrender",
        description="Give up half the bet: late is after the dealer's peek, early also before it",
    )
    insurance: bool = Field(
        True, title="Insurance", description="Offered against an ace, with even money at 3:2 tables"
    )
    charlie: Literal[0, 5, 6, 7] = Field(
        0, title="Charlie", description="This many cards without busting wins; 0 is off"
    )
    side_bets: Annotated[tuple[SideBet, ...], AfterValidator(_in_order)] = Field(
        tuple(SideBet), title="Side bets", description="The side bets on offer beside a main bet"
    )
    hints: bool = Field(True, title="Hints", description="Players may ask for the best move")
    min_bet: int = Field(
        10, ge=1, le=MAX_BET, title="Minimum bet", description="The smallest main bet"
    )
    max_bet: int = Field(
        500, ge=1, le=MAX_BET, title="Maximum bet", description="The largest main bet or side bet"
    )
    seats: int = Field(7, ge=1, le=7, title="Seats", description="Players at one table")
    bet_seconds: int = Field(
        20, ge=5, le=600, title="Seconds to bet", description="From the first bet to the deal"
    )
    turn_seconds: int = Field(
        30, ge=5, le=600, title="Seconds to act", description="For each move or offer"
    )
    pace: Literal["turns", "together"] = Field(
        "turns", title="Pace", description="turns: one seat after another; together: all at once"
    )

    @model_validator(mode="after")
    def _fit_for_the_game(self) -> Self:
        game = GAMES[self.game]
        defaults = {name: allowed[0] for name, allowed in game.allows.items()} | {**game.defaults}
        for name in defaults.keys() - self.model_fields_set:
            vars(self)[name] = defaults[name]  # Safe: the frozen model is still being built.
        for name, allowed in game.allows.items():
            if (value := getattr(self, name)) not in allowed:
                raise NotInGame(self.game, name, value)
        return self

    @model_validator(mode="after")
    def _limits_in_order(self) -> Self:
        if self.min_bet > self.max_bet:
            raise LimitsOutOfOrder(self.min_bet, self.max_bet)
        return self
