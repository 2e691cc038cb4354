"""The table as people see it: one message a round, drawn from the view alone."""

from collections.abc import Iterator, Mapping

from core.chat.message import (
    Block,
    Bold,
    Cards,
    Line,
    Link,
    Message,
    Moment,
    Note,
    Rows,
    Span,
    Text,
    Usage,
    joined,
)
from core.chat.table.buttons import buttons_for
from core.chat.text import rule_words
from core.chat.text.phrases import chips, listed, name_of
from core.chat.text.speech import sentences
from core.game.bets import Bet
from core.game.hand import Hand
from core.game.log import Settled
from core.game.moves import Move
from core.game.seats import is_bot
from core.game.settlement import Outcome
from core.game.shuffle import fingerprint, short_hash
from core.game.side_bets import INSURANCE_PAYS
from core.game.view import RoundView, SpotView, TableView
from core.house.tables.snapshot import Snapshot

_REASONS: Mapping[str, str] = {
    Outcome.DEALER_BLACKJACK: " to blackjack",
    Outcome.CHARLIE: " by charlie",
}
_OFFERS = {Move.INSURE: "insurance", Move.EVEN_MONEY: "even money", Move.SURRENDER: "surrender"}
_INSURANCE = f"Insuring costs half your bet, and pays {INSURANCE_PAYS}:1 on a dealer blackjack."
_GIVING_WAY = (
    "If seats run short, bots give way, then those who sat out, then the newest. "
    "Their bets go back."
)
_MOST_SUITS_TOLD = 40
"""With more cards than this, a summary gives only their ranks, so that every hand fits in it."""
ABSENCES = {"timeout": "timed out", "left": "left"}


def table_message(table: Snapshot, *, is_past: bool = False) -> Message:
    """A past one is a result that stays in the channel, with nothing left to press."""
    view, round_ = table.view, table.view.round
    blocks: list[Block] = []
    if round_:
        blocks.append(Rows([_dealer_row(round_), *_spot_rows(round_)]))
        if round_.phase == "over":
            blocks.append(Text([_result(spot, table) for spot in round_.spots]))
    if not is_past and (seats := list(_seat_rows(view))):
        blocks.append(Rows(seats))
    prompt = [] if is_past else _prompt(view)
    blocks += [Text(lines) for lines in (_rule_change(view), [prompt]) if any(lines)]
    blocks.append(Note([*_small_print(view, is_past), *_shoe_lines(view)]))
    title = f"Blackjack · round {view.round_number}"
    summary = _summary(view, blocks)
    return Message(blocks, title, summary, controls=[] if is_past else buttons_for(view))


def ping_message(table: Snapshot) -> Message:
    people = table.people_to_ping
    link = Link("the table", table.place, table.posted.message_id)
    line = [*joined([name_of(person) for person in people]), ", ", link, " is waiting for you."]
    return Message([Text([line])], notify=people)


def total_words(hand: Hand) -> str:
    value, is_soft = hand.total
    if hand.is_blackjack:
        return "Blackjack"
    if value > 21:
        return f"{value} bust"
    return f"soft {value}" if is_soft and value < 21 else str(value)


def bet_words(bet: Bet) -> str:
    return ", ".join([f"{bet.main:,}", *(f"{n:,} on {name}" for name, n in bet.sides.items())])


def outcome_words(settled: Settled) -> str:
    if not settled.net:
        return "push"
    verb = "won" if settled.net > 0 else "lost"
    return f"{verb} {abs(settled.net):,}{_REASONS.get(settled.outcome, '')}"


def _dealer_row(round_: RoundView) -> list[Line]:
    dealer = round_.dealer
    cards = [*dealer.cards, None] if round_.has_hole else dealer.cards
    total: Line = [Bold(total_words(dealer))] if len(dealer.cards) > 1 else []
    return [[Bold("Dealer")], [Cards(cards)], total]


def _spot_rows(round_: RoundView) -> Iterator[list[Line]]:
    for spot in round_.spots:
        for index, hand in enumerate(spot.hands):
            total: Line = [Bold(total_words(hand))]
            yield [_whose(round_, spot, index), [Cards(hand.cards)], total, [_fate(spot, index)]]
        if sides := list(_side_bets(spot)):
            yield [["↳"], [], [], [", ".join(sides)]]


def _whose(round_: RoundView, spot: SpotView, index: int) -> Line:
    who = f"hand {index + 1}" if index else name_of(spot.player)
    if spot.moves and index == round_.hand_index:
        # A row that opens in bold stands out. An offer may wait for all seven.
        return [Bold("▶") if round_.phase == "turns" else "▶", " ", who]
    return ["↳ ", who] if index else [who]


def _fate(spot: SpotView, index: int) -> str:
    """What is staked on a hand, or what came of it."""
    hand = spot.hands[index]
    notes = [outcome_words(settled) for settled in spot.settled if settled.hand == index + 1]
    if hand.ending == "doubled" and not notes:
        notes = [f"doubled to {hand.wager:,}"]
    elif hand.ending and hand.ending != "stood":
        notes.insert(0, hand.ending)
    absence = [ABSENCES[spot.absence]] if spot.absence and index + 1 == len(spot.hands) else []
    return ", ".join(absence + (notes or [f"bet {hand.wager:,}"]))


def _side_bets(spot: SpotView) -> Iterator[str]:
    sides = [settled for settled in spot.settled if not settled.hand]
    for side in sides:
        name = side.wager if side.outcome in (Outcome.WIN, Outcome.LOSS) else side.outcome
        yield f"{name} {outcome_words(side)}"
    if spot.insurance and all(side.wager != "insurance" for side in sides):
        yield f"insured for {spot.insurance:,}"


def _result(spot: SpotView, table: Snapshot) -> Line:
    net = spot.net
    mark, verdict = ("🟢", "wins") if net > 0 else ("🔴", "loses") if net else ("⚪", "breaks even")
    line: list[Span] = [f"{mark} ", name_of(spot.player), f" {verdict}"]
    if net:
        line += [" ", Bold(f"{abs(net):,}")]
    if (balance := table.balances.get(spot.player)) is not None:
        line.append(f" · balance {chips(balance)}")
        if balance < table.view.rules.min_bet:
            line += [" · ", Usage("balance"), " tells how to get more"]
    return line


def _seat_rows(view: TableView) -> Iterator[list[Line]]:
    """Those who hold no cards, and anyone's bet for the next round."""
    dealt_in = {spot.player for spot in view.round.spots} if view.round else set()
    for seat in view.seats:
        bet = f"bets {bet_words(seat.bet)}" if seat.bet else ""
        if view.round is None:
            yield [[name_of(seat.player)], [bet or "has not bet yet"]]
        elif seat.player not in dealt_in:
            then = f" and {bet}" if bet and not is_bot(seat.player) else ""
            yield [[name_of(seat.player)], [f"plays the next round{then}"]]


def _prompt(view: TableView) -> Line:
    round_, rules = view.round, view.rules
    if view.is_closed:
        return ["The table is closed. Join to open it again."]
    when = Moment(view.deadline or 0, "countdown")
    if round_ is None or round_.phase == "over":
        call = Bold("Next round: place your bets" if round_ else "Place your bets")
        line: Line = [call, f" ({rules.min_bet:,} to {rules.max_bet:,})."]
        return [*line, " The cards come ", when, "."] if view.deadline else line
    waiting = [spot for spot in round_.spots if spot.moves]
    names = joined([name_of(spot.player) for spot in waiting])
    if round_.phase == "turns":
        return [*names, " ", Bold("to act"), " · auto-stand ", when]
    offers = [name for move, name in _OFFERS.items() if any(move in s.moves for s in waiting)]
    return [
        Bold(f"{listed(offers).capitalize()}?"),
        " Waiting for ",
        *names,
        ". Closes ",
        when,
        ".",
    ]


def _rule_change(view: TableView) -> list[Line]:
    if view.former_rules:
        old, new, when = view.former_rules, view.rules, "the next deal"
    elif view.round and view.round.former_rules:
        old, new, when = view.round.former_rules, view.round.rules, "this round"
    else:
        return []
    changes, dropped = rule_words.changes(old, new), set(old.side_bets) - set(new.side_bets)
    if new.min_bet > old.min_bet or new.max_bet < old.max_bet or dropped:
        changes.append("Any bet that no longer fits has been returned.")
    if new.seats < old.seats:
        changes.append(_GIVING_WAY)
    return [[Bold(f"New rules from {when}")], *([change] for change in changes)]


def _small_print(view: TableView, is_past: bool) -> Iterator[Line]:
    if view.round and any(Move.INSURE in spot.moves for spot in view.round.spots):
        yield [_INSURANCE]
    if not is_past:
        yield [rule_words.headline((view.round or view).rules)]


def _shoe_lines(view: TableView) -> Iterator[Line]:
    round_, shoes = view.round, view.commitments
    if round_ and round_.contribution is not None:
        mix = short_hash(round_.contribution)
        yield [f"A new shoe was shuffled, your bets mixed in ({mix})."]
    if round_ and round_.shoe != shoes.current:
        yield [f"Shoe {fingerprint(round_.shoe)} is retired: ", Usage("verify"), " checks it."]
    yield [f"Shoe {fingerprint(shoes.current)} · next {fingerprint(shoes.following)}"]


def _summary(view: TableView, blocks: list[Block]) -> Line:
    """The table in words, with the news first. The small print would only tire a listener."""
    spots = view.round.spots if view.round else ()
    is_over = view.round and view.round.phase == "over"
    with_suits = sum(len(hand.cards) for spot in spots for hand in spot.hands) <= _MOST_SUITS_TOLD
    told = [block for kind in (Text, Rows) for block in blocks if isinstance(block, kind)]
    opening = f"Blackjack, round {view.round_number}{' is over' if is_over else ''}."
    lines = sentences(told, with_suits=with_suits)
    return [opening, *(span for line in lines for span in (" ", *line))]
