"""Phrases for bets, hands and results, and for each entry of a round's log."""

from collections.abc import Iterator

from core.chat.message import Cards
from core.chat.text import terms
from core.chat.text.catalogue import Fact, Listed, Phrase, Signed
from core.chat.text.facts import odds
from core.game.bets import Bet
from core.game.games.game import Game
from core.game.hand import Hand
from core.game.log import DEALER, Dealt, Decided, Entry, Revealed, Settled, Wagered
from core.game.moves import Move
from core.game.outcomes import Outcome

_MOVES: dict[str, Phrase] = {
    Move.HIT: Phrase("{who} hits"),
    Move.STAND: Phrase("{who} stands"),
    Move.DOUBLE: Phrase("{who} doubles for {stake}"),
    Move.SPLIT: Phrase("{who} splits for {stake}"),
    Move.SURRENDER: Phrase("{who} surrenders"),
    Move.INSURE: Phrase("{who} insures for {stake}"),
    Move.EVEN_MONEY: Phrase("{who} takes even money"),
    Move.DECLINE: Phrase("{who} declines the offer"),
    Move.RESCUE: Phrase("{who} rescues"),
    "twist": Phrase("{who} twists"),
    "stick": Phrase("{who} sticks"),
    "buy": Phrase("{who} buys for {stake}"),
}
_RESULTS: dict[str, Phrase] = {
    Outcome.DEALER_BLACKJACK: Phrase("lost {amount} to blackjack"),
    Outcome.DEALER_PONTOON: Phrase("lost {amount} to a pontoon"),
    Outcome.DEALER_TRICK: Phrase("lost {amount} to a trick"),
    Outcome.TIE_LOST: Phrase("lost {amount} on a tie"),
    Outcome.CHARLIE: Phrase("won {amount} by charlie"),
}


def total_words(hand: Hand, game: Game, *, plays_on: bool = False) -> Fact:
    """Return a hand's total or title, such as "soft 17". A 21 is called soft only if `plays_on`."""
    total, is_soft = hand.total
    if title := game.title_of(hand):
        return terms.TITLES[title]
    if total > 21:
        return Phrase("{total} bust", total=total)
    return Phrase("soft {total}", total=total) if is_soft and (total < 21 or plays_on) else total


def bet_words(bet: Bet) -> Listed:
    sides = [
        Phrase("{stake} on {wager}", stake=stake, wager=terms.WAGERS[side_bet])
        for side_bet, stake in bet.sides.items()
    ]
    return Listed([bet.main, *sides])


def outcome_words(settled: Settled) -> Fact:
    amount = abs(settled.net)
    if not amount:
        return terms.OUTCOMES[Outcome.PUSH]
    plain = Phrase("won {amount}") if settled.net > 0 else Phrase("lost {amount}")
    return _RESULTS.get(settled.outcome, plain).given(amount=amount)


def bonus_words(settled: Settled, game: Game) -> list[Phrase]:
    outcome = Outcome(settled.outcome)
    if outcome not in game.bonuses:
        return []
    bonus, pays = terms.OUTCOMES[outcome], odds(game.bonuses[outcome])
    return [Phrase("{bonus} pays {odds}", bonus=bonus, odds=pays)]


def side_outcome_words(settled: Settled) -> Phrase:
    """Describe a side bet's or insurance's result, naming the paytable line if it hit one."""
    is_plain = settled.outcome in (Outcome.WIN, Outcome.LOSS)
    wager = terms.WAGERS[settled.wager] if is_plain else terms.OUTCOMES[settled.outcome]
    phrase = Phrase("{wager} won {amount}") if settled.net > 0 else Phrase("{wager} lost {amount}")
    return phrase.given(wager=wager, amount=abs(settled.net))


def entry_words(entry: Entry, game: Game, split_seats: frozenset[int] = frozenset()) -> Fact:
    def who(seat: int, hand: int = 0) -> Phrase:
        if seat == DEALER:
            return terms.DEALER
        if hand and seat in split_seats:
            return Phrase("Seat {seat}, hand {hand}", seat=seat, hand=hand)
        return Phrase("Seat {seat}", seat=seat)

    match entry:
        case Wagered(seat, bet):
            return Phrase("{who} bets {bet}", who=who(seat), bet=bet_words(bet))
        case Dealt(seat, hand, card):
            return Phrase("{who} gets {card}", who=who(seat, hand), card=Cards([card]))
        case Revealed(card):
            return Phrase("Dealer turns over {card}", card=Cards([card]))
        case Decided(seat, hand, move):
            did = _MOVES[game.word_for(move)].given(who=who(seat, hand), stake=entry.stake)
            why = terms.ABSENCES[entry.absence] if entry.absence else Phrase("after a hint")
            return [did, " (", why, ")"] if entry.absence or entry.hinted else did
        case Settled(seat, hand, wager):
            outcome = terms.OUTCOMES[entry.outcome]
            return Phrase(
                "{who}: {outcome}, staked {stake}, got {payout} back ({net})",
                who=who(seat, hand),
                outcome=outcome if hand else Listed([terms.WAGERS[wager], outcome]),
                stake=entry.stake,
                payout=entry.payout,
                net=Signed(entry.net),
            )


def story(log: list[Entry], game: Game) -> Iterator[Fact]:
    """Yield one line of narration for each entry of a round's log."""
    split_seats = frozenset[int]()
    for entry in log:
        yield entry_words(entry, game, split_seats)
        if isinstance(entry, Decided) and entry.move is Move.SPLIT:
            split_seats |= {entry.seat}
