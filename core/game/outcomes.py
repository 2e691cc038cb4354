"""The ways in which a hand can be settled. Records store these words."""

from enum import StrEnum


class Outcome(StrEnum):
    EVEN_MONEY = "even money"
    SURRENDER = "surrender"
    BUST = "bust"
    BLACKJACK = "blackjack"
    DEALER_BLACKJACK = "dealer blackjack"
    CHARLIE = "charlie"
    DEALER_BUST = "dealer bust"
    WIN = "win"
    PUSH = "push"
    LOSS = "loss"
