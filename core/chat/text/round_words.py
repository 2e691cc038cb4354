"""A round's record, told entry by entry."""

from collections.abc import Mapping

from core.chat.message import Cards, Line, Span
from core.chat.table.message import ABSENCES, bet_words
from core.chat.text.phrases import signed
from core.game.log import DEALER, Dealt, Decided, Entry, Revealed, Settled, Wagered
from core.game.moves import Move

_MOVES: Mapping[Move, str] = {move: f"{move}s" for move in Move} | {
    Move.EVEN_MONEY: "takes even money",
    Move.DECLINE: "declines the offer",
}


def entry_line(entry: Entry, split_seats: frozenset[int] = frozenset()) -> Line:
    def who(seat: int, hand: int = 0) -> Span:
        if seat == DEALER:
            return "Dealer"
        return f"Seat {seat}, hand {hand}" if hand and seat in split_seats else f"Seat {seat}"

    match entry:
        case Wagered(seat, bet):
            return [who(seat), f" bets {bet_words(bet)}"]
        case Dealt(seat, hand, card):
            return [who(seat, hand), " gets ", Cards([card])]
        case Revealed(card):
            return ["Dealer turns over ", Cards([card])]
        case Decided(seat, hand, move):
            stake = f" for {entry.stake:,}" if entry.stake else ""
            why = ABSENCES[entry.absence] if entry.absence else "after a hint" * entry.hinted
            return [who(seat, hand), f" {_MOVES[move]}{stake}", f" ({why})" if why else ""]
        case Settled(seat, hand, wager):
            what = "" if hand else f"{wager}, "
            chips = f"staked {entry.stake:,}, got {entry.payout:,} back ({signed(entry.net)})"
            return [who(seat, hand), f": {what}{entry.outcome}, {chips}"]


def story(log: list[Entry]) -> list[Line]:
    lines, split_seats = [], frozenset[int]()
    for entry in log:
        lines.append(entry_line(entry, split_seats))
        if isinstance(entry, Decided) and entry.move is Move.SPLIT:
            split_seats |= {entry.seat}
    return lines
