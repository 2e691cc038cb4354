"""A seat's bet, and how a request such as "all" becomes one."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from core.game import refusals
from core.game.rules import Rules
from core.game.side_bets import SideBet

Amount = int | Fraction | Literal["min", "max", "half", "all"]
"""A requested stake: a number of chips, a fraction of the player's free chips, or a keyword."""


@dataclass(frozen=True, slots=True)
class Bet:
    """The chips that one player stakes on a round: the main bet and the two side bets."""

    main: int
    pairs: int = 0
    twenty_one_plus_three: int = 0

    @property
    def has_sides(self) -> bool:
        return self.pairs != 0 or self.twenty_one_plus_three != 0

    @property
    def sides(self) -> dict[SideBet, int]:
        """The stake of each side bet that was made."""
        stakes = (
            (SideBet.PAIRS, self.pairs),
            (SideBet.TWENTY_ONE_PLUS_THREE, self.twenty_one_plus_three),
        )
        return {side_bet: stake for side_bet, stake in stakes if stake}

    @property
    def total(self) -> int:
        return self.main + self.pairs + self.twenty_one_plus_three


class Amounts(NamedTuple):
    """A bet as the player requested it, before amounts such as "all" are turned into chips."""

    main: Amount
    pairs: Amount = 0
    twenty_one_plus_three: Amount = 0


def chips_for(amount: Amount, funds: int, least: int, most: int) -> int:
    """Convert an amount to chips, capped at `most`. An int is returned as it is, unchecked."""
    if isinstance(amount, int):
        return amount
    funds = max(funds, 0)
    if isinstance(amount, Fraction):
        return min(int(funds * amount), most)
    return min({"min": least, "max": most, "half": funds // 2, "all": funds}[amount], most)


def size_bet(amounts: Amounts, funds: int, rules: Rules) -> tuple[Bet, bool]:
    """Return the bet that `amounts` mean, and whether it was capped at the table's maximum.

    Raise a `Refusal` if the bet breaks the table's limits or exceeds `funds`.
    """
    main, pairs, three = amounts
    if isinstance(main, int) and isinstance(pairs, int) and isinstance(three, int):
        bet, was_cut = Bet(main, pairs, three), False
    else:
        bet, was_cut = _resolve_amounts(amounts, funds, rules)
    check_limits(bet, rules)
    if bet.total > funds:
        raise refusals.ShortOfChips(needed=bet.total, funds=funds)
    return bet, was_cut


def _resolve_amounts(amounts: Amounts, funds: int, rules: Rules) -> tuple[Bet, bool]:
    shares = [amount for amount in amounts if isinstance(amount, Fraction)]
    amounts = _without_shares(amounts, funds, rules) if shares else amounts
    spare = funds - (amounts.main if isinstance(amounts.main, int) else 0)
    pairs = chips_for(amounts.pairs, spare, 1, rules.max_bet)
    three = chips_for(amounts.twenty_one_plus_three, spare - pairs, 1, rules.max_bet)
    left = funds - pairs - three
    main = chips_for(amounts.main, left, rules.min_bet, rules.max_bet)
    if amounts.main == "all" or (amounts.main == "half" and left <= 0):
        main = max(main, rules.min_bet)  # So the refusal is ShortOfChips, not OutsideLimits.
    bet = Bet(main, pairs, three)
    asked = zip(amounts, (left, spare, spare - pairs), strict=True)
    was_cut = any(
        amount in ("all", "half") and chips_for(amount, means, 0, means) > rules.max_bet
        for amount, means in asked
    )
    return bet, was_cut or any(int(funds * share) > rules.max_bet for share in shares)


def _without_shares(amounts: Amounts, funds: int, rules: Rules) -> Amounts:
    """Convert each fractional amount to chips, as a share of all `funds`, ignoring other bets."""
    if funds < rules.min_bet:
        raise refusals.ShortOfChips(needed=rules.min_bet, funds=funds)
    main, *sides = (
        chips_for(amount, funds, 1, rules.max_bet) if isinstance(amount, Fraction) else amount
        for amount in amounts
    )
    for side_bet, asked, stake in zip(SideBet, amounts[1:], sides, strict=True):
        if asked and not stake:
            raise refusals.OutsideLimits(f"{side_bet} bet", 0, 1, rules.max_bet)
    return Amounts(main, *sides)


def check_limits(bet: Bet, rules: Rules) -> None:
    if not rules.min_bet <= bet.main <= rules.max_bet:
        raise refusals.OutsideLimits("bet", bet.main, rules.min_bet, rules.max_bet)
    if not bet.has_sides:
        return
    for side_bet, stake in bet.sides.items():
        if side_bet not in rules.side_bets:
            raise refusals.NoSuchSideBet(side_bet)
        if not 1 <= stake <= rules.max_bet:
            raise refusals.OutsideLimits(f"{side_bet} bet", stake, 1, rules.max_bet)
