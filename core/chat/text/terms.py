"""Translatable names for moves, outcomes and wagers, keyed by their stored ids."""

from core.chat.text.catalogue import Fact, Phrase, Term
from core.game.games import game_of
from core.game.moves import Move
from core.game.outcomes import Outcome
from core.game.rules import Rules
from core.game.side_bets import SideBet


class NamesById(dict[str, Fact]):
    """Maps stored ids to translatable names. An unknown id is shown as it is stored."""

    def __missing__(self, stored: str) -> Fact:
        return [stored]


# The three tables of moves are keyed by `Game.word_for`, so they include Pontoon's words.
MOVE_LABELS = NamesById(
    {
        Move.HIT: Term("move", "Hit"),
        Move.STAND: Term("move", "Stand"),
        Move.DOUBLE: Term("move", "Double"),
        Move.SPLIT: Term("move", "Split"),
        Move.SURRENDER: Term("move", "Surrender"),
        Move.INSURE: Term("move", "Insure"),
        Move.EVEN_MONEY: Term("move", "Even money"),
        Move.DECLINE: Term("move", "Decline"),
        Move.RESCUE: Term("move", "Rescue"),
        "twist": Term("move", "Twist"),
        "stick": Term("move", "Stick"),
        "buy": Term("move", "Buy"),
    }
)
MOVE_VERBS = NamesById(
    {
        Move.HIT: Term("infinitive", "hit"),
        Move.STAND: Term("infinitive", "stand"),
        Move.DOUBLE: Term("infinitive", "double"),
        Move.SPLIT: Term("infinitive", "split"),
        Move.SURRENDER: Term("infinitive", "surrender"),
        Move.INSURE: Term("infinitive", "insure"),
        Move.EVEN_MONEY: Term("infinitive", "take even money"),
        Move.DECLINE: Term("infinitive", "decline"),
        Move.RESCUE: Term("infinitive", "rescue"),
        "twist": Term("infinitive", "twist"),
        "stick": Term("infinitive", "stick"),
        "buy": Term("infinitive", "buy"),
    }
)
MOVE_HABITS = NamesById(
    {
        Move.HIT: Term("what you tend to do", "hit"),
        Move.STAND: Term("what you tend to do", "stand"),
        Move.DOUBLE: Term("what you tend to do", "double"),
        Move.SPLIT: Term("what you tend to do", "split"),
        Move.SURRENDER: Term("what you tend to do", "surrender"),
        Move.INSURE: Term("what you tend to do", "insure"),
        Move.EVEN_MONEY: Term("what you tend to do", "take even money"),
        Move.DECLINE: Term("what you tend to do", "decline"),
        Move.RESCUE: Term("what you tend to do", "rescue"),
        "twist": Term("what you tend to do", "twist"),
        "stick": Term("what you tend to do", "stick"),
        "buy": Term("what you tend to do", "buy"),
    }
)
OFFERS = {
    Move.INSURE: Term("offer", "insurance"),
    Move.EVEN_MONEY: Term("offer", "even money"),
    Move.SURRENDER: Term("offer", "surrender"),
}
ENDINGS = NamesById(
    {
        "doubled": Term("a hand's end", "doubled"),
        "doubled and stood": Term("a hand's end", "doubled"),
        "rescued": Term("a hand's end", "rescued"),
        "surrendered": Term("a hand's end", "surrendered"),
        "surrendered early": Term("a hand's end", "surrendered early"),
        "took even money": Term("a hand's end", "took even money"),
    }
)
ABSENCES = NamesById(timeout=Term("absence", "timed out"), left=Term("absence", "left"))
WAGERS = NamesById(
    {
        "hand": Term("wager", "hand"),
        "insurance": Term("wager", "insurance"),
        SideBet.PAIRS: Term("wager", "pairs"),
        SideBet.TWENTY_ONE_PLUS_THREE: Term("wager", "21+3"),
    }
)
OUTCOMES = NamesById(
    {
        Outcome.EVEN_MONEY: Term("outcome", "even money"),
        Outcome.SURRENDER: Term("outcome", "surrender"),
        Outcome.BUST: Term("outcome", "bust"),
        Outcome.BLACKJACK: Term("outcome", "blackjack"),
        Outcome.DEALER_BLACKJACK: Term("outcome", "dealer blackjack"),
        Outcome.CHARLIE: Term("outcome", "charlie"),
        Outcome.DEALER_BUST: Term("outcome", "dealer bust"),
        Outcome.WIN: Term("outcome", "win"),
        Outcome.PUSH: Term("outcome", "push"),
        Outcome.LOSS: Term("outcome", "loss"),
        Outcome.TIE_LOST: Term("outcome", "dealer wins the tie"),
        Outcome.RESCUE: Term("outcome", "rescue"),
        Outcome.FIVE_CARD_21: Term("outcome", "five-card 21"),
        Outcome.SIX_CARD_21: Term("outcome", "six-card 21"),
        Outcome.SEVEN_CARD_21: Term("outcome", "seven-plus-card 21"),
        Outcome.MIXED_678: Term("outcome", "mixed 6-7-8"),
        Outcome.SUITED_678: Term("outcome", "suited 6-7-8"),
        Outcome.SPADE_678: Term("outcome", "spade 6-7-8"),
        Outcome.MIXED_777: Term("outcome", "mixed 7-7-7"),
        Outcome.SUITED_777: Term("outcome", "suited 7-7-7"),
        Outcome.SPADE_777: Term("outcome", "spade 7-7-7"),
        Outcome.PONTOON: Term("outcome", "pontoon"),
        Outcome.DEALER_PONTOON: Term("outcome", "dealer's pontoon wins"),
        Outcome.TRICK: Term("outcome", "five-card trick"),
        Outcome.DEALER_TRICK: Term("outcome", "dealer's trick wins"),
        "suited pair": Term("outcome", "suited pair"),
        "same-colour pair": Term("outcome", "same-colour pair"),
        "mixed pair": Term("outcome", "mixed pair"),
        "suited trips": Term("outcome", "suited trips"),
        "straight flush": Term("outcome", "straight flush"),
        "trips": Term("outcome", "trips"),
        "straight": Term("outcome", "straight"),
        "flush": Term("outcome", "flush"),
    }
)
TITLES = NamesById(
    {
        Outcome.BLACKJACK: Term("total", "Blackjack"),
        Outcome.PONTOON: Term("total", "Pontoon"),
        Outcome.TRICK: Term("total", "Trick"),
    }
)
STRATEGIES = NamesById(basic=Term("kind of bot", "Basic"), counter=Term("kind of bot", "Counter"))
DEALER = Phrase("Dealer")


def label_of(move: Move, rules: Rules) -> Fact:
    return MOVE_LABELS[game_of(rules).word_for(move)]
