"""The odds that the house rules may set for a blackjack, such as 3:2."""

from enum import StrEnum


class Payout(StrEnum):
    THREE_TO_TWO = "3:2"
    SEVEN_TO_FIVE = "7:5"
    SIX_TO_FIVE = "6:5"
    ONE_TO_ONE = "1:1"
    TWO_TO_ONE = "2:1"

    @property
    def ratio(self) -> tuple[int, int]:
        won, staked = self.split(":")
        return int(won), int(staked)

    def on(self, bet: int) -> int:
        """Return the winnings on `bet`, without the stake, rounded down like every payout."""
        won, staked = self.ratio
        return bet * won // staked
