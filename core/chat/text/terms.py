"""The game's own words, by the ids under which they are stored."""

from core.chat.text.catalogue import Fact, Phrase, Term
from core.game.moves import Move
from core.game.settlement import Outcome
from core.game.side_bets import SideBet


class Terms(dict[str, Fact]):
    """An id that this release does not know is shown as it is stored."""

    def __missing__(self, stored: str) -> Fact:
        return [stored]


MOVE_LABELS = Terms(
    {
        Move.HIT: Term("move", "Hit"),
        Move.STAND: Term("move", "Stand"),
        Move.DOUBLE: Term("move", "Double"),
        Move.SPLIT: Term("move", "Split"),
        Move.SURRENDER: Term("move", "Surrender"),
        Move.INSURE: Term("move", "Insure"),
        Move.EVEN_MONEY: Term("move", "Even money"),
        Move.DECLINE: Term("move", "Decline"),
    }
)
MOVE_VERBS = Terms(
    {
        Move.HIT: Term("infinitive", "hit"),
        Move.STAND: Term("infinitive", "stand"),
        Move.DOUBLE: Term("infinitive", "double"),
        Move.SPLIT: Term("infinitive", "split"),
        Move.SURRENDER: Term("infinitive", "surrender"),
        Move.INSURE: Term("infinitive", "insure"),
        Move.EVEN_MONEY: Term("infinitive", "take even money"),
        Move.DECLINE: Term("infinitive", "decline"),
    }
)
MOVE_HABITS = Terms(
    {
        Move.HIT: Term("what you tend to do", "hit"),
        Move.STAND: Term("what you tend to do", "stand"),
        Move.DOUBLE: Term("what you tend to do", "double"),
        Move.SPLIT: Term("what you tend to do", "split"),
        Move.SURRENDER: Term("what you tend to do", "surrender"),
        Move.INSURE: Term("what you tend to do", "insure"),
        Move.EVEN_MONEY: Term("what you tend to do", "take even money"),
        Move.DECLINE: Term("what you tend to do", "decline"),
    }
)
OFFERS = {
    Move.INSURE: Term("offer", "insurance"),
    Move.EVEN_MONEY: Term("offer", "even money"),
    Move.SURRENDER: Term("offer", "surrender"),
}
ENDINGS = Terms(
    {
        "doubled": Term("a hand's end", "doubled"),
        "surrendered": Term("a hand's end", "surrendered"),
        "surrendered early": Term("a hand's end", "surrendered early"),
        "took even money": Term("a hand's end", "took even money"),
    }
)
ABSENCES = Terms(timeout=Term("absence", "timed out"), left=Term("absence", "left"))
WAGERS = Terms(
    {
        "hand": Term("wager", "hand"),
        "insurance": Term("wager", "insurance"),
        SideBet.PAIRS: Term("wager", "pairs"),
        SideBet.TWENTY_ONE_PLUS_THREE: Term("wager", "21+3"),
    }
)
OUTCOMES = Terms(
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
STRATEGIES = Terms(basic=Term("kind of bot", "Basic"), counter=Term("kind of bot", "Counter"))
DEALER = Phrase("Dealer")
