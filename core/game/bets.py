"""A seat's bet, and how a request such as "all" becomes one."""

from fractions import Fraction
from typing import Literal, NamedTuple

from core.game import refusals
from core.game.frozen import frozen
from core.game.rules import Rules
from core.game.side_bets import SideBet

Amount = int | Fraction | Literal["min", "max", "half", "all"]
"""A fraction is that share of the free chips."""


@frozen
class Bet:
    main: int
    pairs: int = 0
    twenty_one_plus_three: int = 0

    @property
    def has_sides(self) -> bool:
        return self.pairs != 0 or self.twenty_one_plus_three != 0

    @property
    def sides(self) -> dict[SideBet, int]:
        """The side bets that were made."""
        stakes = (
            (SideBet.PAIRS, self.pairs),
            (SideBet.TWENTY_ONE_PLUS_THREE, self.twenty_one_plus_three),
        )
        return {side_bet: stake for side_bet, stake in stakes if stake}

    @property
    def total(self) -> int:
        return self.main + self.pairs + self.twenty_one_plus_three


class Amounts(NamedTuple):
    """A bet as it was asked for."""

    main: Amount
    pairs: Amount = 0
    twenty_one_plus_three: Amount = 0


def chips_for(amount: Amount, funds: int, least: int, most: int) -> int:
    """A number is left for the caller to check. The rest are worked out, and cut to `most`."""
    if isinstance(amount, int):
        return amount
    funds = max(funds, 0)
    if isinstance(amount, Fraction):
        return min(int(funds * amount), most)
    return min({"min": least, "max": most, "half": funds // 2, "all": funds}[amount], most)


def size_bet(amounts: Amounts, funds: int, rules: Rules) -> tuple[Bet, bool]:
    """The bet that `amounts` mean, and whether the table's maximum cut it down."""
    main, pairs, three = amounts
    if isinstance(main, int) and isinstance(pairs, int) and isinstance(three, int):
        bet, was_cut = Bet(main, pairs, three), False
    else:
        bet, was_cut = _work_out(amounts, funds, rules)
    check_limits(bet, rules)
    if bet.total > funds:
        raise refusals.ShortOfChips(needed=bet.total, funds=funds)
    return bet, was_cut


def _work_out(amounts: Amounts, funds: int, rules: Rules) -> tuple[Bet, bool]:
    shares = [amount for amount in amounts if isinstance(amount, Fraction)]
    amounts = _without_shares(amounts, funds, rules) if shares else amounts
    spare = funds - (amounts.main if isinstance(amounts.main, int) else 0)
    pairs = chips_for(amounts.pairs, spare, 1, rules.max_bet)
    three = chips_for(amounts.twenty_one_plus_three, spare - pairs, 1, rules.max_bet)
    left = funds - pairs - three
    main = chips_for(amounts.main, left, rules.min_bet, rules.max_bet)
    if amounts.main == "all" or (amounts.main == "half" and left <= 0):
        main = max(main, rules.min_bet)  # So that the refusal is about the chips missing.
    bet = Bet(main, pairs, three)
    asked = zip(amounts, (left, spare, spare - pairs), strict=True)
    was_cut = any(
        amount in ("all", "half") and chips_for(amount, means, 0, means) > rules.max_bet
        for amount, means in asked
    )
    return bet, was_cut or any(int(funds * share) > rules.max_bet for share in shares)


def _without_shares(amounts: Amounts, funds: int, rules: Rules) -> Amounts:
    """Each is of all the free chips, whatever is bet beside it."""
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
