"""The texts that describe each game in help, in the rules and at the table."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from core.chat.text.catalogue import Fact, Phrase, Term
from core.game.games import GameName
from core.game.moves import Move

_MOVES = {
    Move.HIT: Phrase("<b>Hit</b> takes a card. <b>Stand</b> ends your turn."),
    Move.DOUBLE: Phrase("<b>Double</b> doubles your bet for exactly one more card."),
    Move.SPLIT: Phrase("<b>Split</b> plays a pair as two hands, with a bet on each."),
    Move.SURRENDER: Phrase("<b>Surrender</b> gives up for half your bet."),
    Move.INSURE: Phrase("<b>Insurance</b> is a side bet that the dealer's ace makes a blackjack."),
}
_SEE_ONE = Phrase(
    "You get two cards and see one of the dealer's, who plays last and must draw to 17."
)
_WIN_OR_TIE = Phrase(
    "A win doubles your bet and a tie returns it. An ace with a 10 is a blackjack."
)
_DOUBLING = {
    (True, True): Phrase("Double on any two cards, also after a split."),
    (True, False): Phrase("Double on any two cards, but not after a split."),
    (False, True): Phrase("Double on a hard {totals}, also after a split."),
    (False, False): Phrase("Double on a hard {totals}, but not after a split."),
}


class GameWords(NamedTuple):
    """One game's texts. The defaults are classic blackjack's, and a variant overrides some."""

    name: Fact = Term("game", "Blackjack")
    solo: Phrase = Phrase("Solo blackjack")
    how_to: Phrase = Phrase("How to play blackjack")
    differences: Sequence[Phrase] = ()
    """How the game differs from classic blackjack, for the table's summary of the rules."""
    reminder: Sequence[Phrase] = ()
    """A shorter form of long `differences`, for under each hand of a puzzle or practice."""
    doubles_differ: Sequence[Phrase] = ()
    basics: Sequence[Phrase] = (_SEE_ONE, _WIN_OR_TIE)
    moves: Mapping[Move, Phrase] = _MOVES
    own_rules: Sequence[Phrase] = ()
    """Sentences on the game's fixed rules, which no house rule changes."""
    pays: Phrase = Phrase("Blackjack pays {ratio}, other wins 1:1. Payouts round down.")
    doubling: Mapping[tuple[bool, bool], Phrase] = _DOUBLING
    """The sentence on doubling, keyed by (any total may be doubled, a split hand may be)."""
    after_doubling: Sequence[Phrase] = ()
    timeout: Fact = Term("what a timeout does", "auto-stand")
    before_standing: Phrase | None = None
    """The sentence on what a hand must do before it may stand, if the game has such a rule."""
    leaving: Phrase = Phrase("Your hand would stand as it is, and be settled when the round ends.")
    left: Phrase = Phrase(
        "You have left the table. Your hand stands, and is paid when the round ends."
    )


_NO_TENS = Phrase("Each deck has 48 cards: the tens are out, and J, Q and K stay.")
_21_WINS = Phrase("Your 21 always wins, and so does your blackjack. Other ties push.")
_RESCUE = Phrase(
    "<b>Rescue</b> gives up a doubled hand: the added stake comes back, and the first is lost."
)
_DEALER_WINS_TIES = Phrase("The dealer wins every tie, but your blackjack always wins.")
_PONTOON = Phrase("An ace with a 10 or a picture is a pontoon, after a split too.")
_TRICK = Phrase("Five cards that are not bust are a five-card trick. The dealer stops at five too.")
_RANKS = Phrase("A pontoon beats a trick, and a trick beats any total. The dealer wins every tie.")
_UNTIL_15 = Phrase("A hand must twist until it has 15.")

GAME_WORDS: Mapping[GameName, GameWords] = {
    "classic": GameWords(),
    "spanish-21": GameWords(
        name=Term("game", "Spanish 21"),
        solo=Phrase("Solo Spanish 21"),
        how_to=Phrase("How to play Spanish 21"),
        differences=[
            Phrase(
                "Spanish 21: no tens in the shoe, but your 21 always wins. A 21 of five or more "
                "cards, 6-7-8 or 7-7-7 pays a bonus."
            )
        ],
        doubles_differ=[
            Phrase("You may double after a hit, and rescue a double to get the added stake back.")
        ],
        basics=[
            _SEE_ONE,
            _NO_TENS,
            Phrase("A win doubles your bet. An ace with a picture is a blackjack."),
            _21_WINS,
            Phrase("A 21 of five or more cards, 6-7-8 or 7-7-7 pays a bonus, unless you doubled."),
        ],
        moves={
            **_MOVES,
            Move.DOUBLE: Phrase(
                "<b>Double</b> doubles your bet for exactly one more card, even after a hit."
            ),
            Move.RESCUE: _RESCUE,
        },
        own_rules=[_NO_TENS, _21_WINS, Phrase("The dealer checks for blackjack before you play.")],
        pays=Phrase("Blackjack pays {ratio}, other wins 1:1 or a bonus. Payouts round down."),
        doubling={
            **_DOUBLING,
            (True, True): Phrase("Double on any number of cards, also after a split."),
            (True, False): Phrase("Double on any number of cards, but not after a split."),
        },
        after_doubling=[Phrase("A doubled 21 pays no bonus."), _RESCUE],
    ),
    "double-exposure": GameWords(
        name=Term("game", "Double Exposure"),
        solo=Phrase("Solo Double Exposure"),
        how_to=Phrase("How to play Double Exposure"),
        differences=[
            Phrase(
                "Double Exposure: you see both of the dealer's cards, but the dealer wins ties. "
                "Your blackjack always wins."
            )
        ],
        basics=[
            Phrase(
                "You get two cards and see both of the dealer's, who plays last and must draw "
                "to 17."
            ),
            Phrase("A win doubles your bet. An ace with a 10 is a blackjack."),
            _DEALER_WINS_TIES,
        ],
        own_rules=[
            Phrase("Both of the dealer's cards lie face up. A dealer blackjack ends the round."),
            _DEALER_WINS_TIES,
        ],
    ),
    "pontoon": GameWords(
        name=Term("game", "Pontoon"),
        solo=Phrase("Solo Pontoon"),
        how_to=Phrase("How to play Pontoon"),
        differences=[
            Phrase(
                "Pontoon: the dealer hides both cards and wins ties. Five cards are a trick, which "
                "beats any total and pays 2:1. Twist is hit, and stick is stand, on 15 or more."
            )
        ],
        reminder=[Phrase("Pontoon: ties lose, and five cards pay 2:1.")],
        doubles_differ=[Phrase("Buy doubles your bet and takes a card. You play on.")],
        basics=[
            Phrase(
                "You get two cards and see neither of the dealer's, who plays last and must draw "
                "to 17."
            ),
            *(_PONTOON, _TRICK, _RANKS),
            Phrase("A win doubles your bet, and a trick triples it."),
        ],
        moves={
            **_MOVES,
            Move.HIT: Phrase(
                "<b>Twist</b> takes a card. <b>Stick</b> ends your turn, on 15 or more."
            ),
            Move.DOUBLE: Phrase(
                "<b>Buy</b> doubles your bet, once, and takes a card. You then play on."
            ),
        },
        own_rules=[
            Phrase("Both of the dealer's cards lie face down. A dealer pontoon ends the round."),
            *(_PONTOON, _TRICK, _RANKS),
            _UNTIL_15,
            Phrase("A hard 21 ends the hand. A soft 21 may twist on, towards a trick."),
        ],
        pays=Phrase("A pontoon pays {ratio}, a trick 2:1, other wins 1:1. Payouts round down."),
        doubling={
            (True, True): Phrase("Buy on any two to four cards, also after a split."),
            (True, False): Phrase("Buy on any two to four cards, but not after a split."),
            (False, True): Phrase("Buy on a hard {totals}, also after a split."),
            (False, False): Phrase("Buy on a hard {totals}, but not after a split."),
        },
        after_doubling=[Phrase("A buy doubles your bet, once, for a card. You then play on.")],
        timeout=Term("what a timeout does", "auto-play"),
        before_standing=_UNTIL_15,
        leaving=Phrase(
            "Your hand would twist until it has 15, stick, and be settled when the round ends."
        ),
        left=Phrase(
            "You have left the table. Your hand twists until it has 15, and is paid when the "
            "round ends."
        ),
    ),
}
