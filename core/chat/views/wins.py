"""Which wins are rare or large enough to celebrate, and the words that do so."""

from fractions import Fraction
from operator import itemgetter

from core.chat.text import terms
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.facts import odds
from core.game.games import game_of
from core.game.log import Settled
from core.game.outcomes import Outcome
from core.game.rules import Rules
from core.game.seats import is_bot
from core.game.side_bets import PAYTABLES
from core.game.view import SpotView

_RARE_ODDS = 10
"""The least odds of a side bet's result that counts as rare."""
_JACKPOT_ODDS = 30
_BIG_IN_BETS = 4
"""The least net, in main bets, that counts as large. A doubled hand wins only two."""
_BIG_IN_MAXIMUMS = 2
"""The least net, in the table's maximum bets, that counts as large however much was bet."""
_SIDE_ODDS = {result: pays for paytable in PAYTABLES.values() for result, pays in paytable.items()}


def is_big_win(spot: SpotView, rules: Rules) -> bool:
    """True if a person won by a rare hand, or won much. A round that lost in all is never one."""
    if spot.net <= 0 or is_bot(spot.player):
        return False
    return _is_large(spot, rules) or any(_rare_odds(each, rules) for each in spot.settled)


def fanfare(spot: SpotView, rules: Rules) -> Fact:
    """Return the words that open a big win's line."""
    if any(_rare_odds(each, rules) >= _JACKPOT_ODDS for each in spot.settled):
        return ["🎉🎉🎉 ", Phrase("<b>Jackpot!</b>"), " "]
    is_large = _is_large(spot, rules)
    return ["🎉 ", Phrase("<b>Big win!</b>") if is_large else Phrase("<b>Rare hand!</b>"), " "]


def rare_side_bet(spot: SpotView, rules: Rules) -> Phrase | None:
    """Return the name and the odds of the spot's rarest side bet, if it won a rare one."""
    odds_by_result = {
        each.outcome: _rare_odds(each, rules) for each in spot.settled if not each.hand
    }
    if not any(odds_by_result.values()):
        return None
    result, pays = max(odds_by_result.items(), key=itemgetter(1))
    return Phrase("{bonus} pays {odds}", bonus=terms.OUTCOMES[result], odds=odds(pays))


def _is_large(spot: SpotView, rules: Rules) -> bool:
    return spot.net >= min(_BIG_IN_BETS * spot.bet.main, _BIG_IN_MAXIMUMS * rules.max_bet)


def _rare_odds(settled: Settled, rules: Rules) -> Fraction | int:
    """Return the odds at which a rare result was paid, or 0 for any other result."""
    if settled.outcome == Outcome.TRICK:
        return 0  # A bonus, but one that Pontoon's players make every few minutes.
    if settled.hand:
        return game_of(rules).bonuses.get(Outcome(settled.outcome), 0)
    pays = _SIDE_ODDS.get(settled.outcome, 0)
    return pays if pays >= _RARE_ODDS else 0
