"""What the table's message says of each player: their hands, their result, their next bet."""

from collections.abc import Iterator

from core.chat.message import Bold, Cards, Line
from core.chat.text import terms
from core.chat.text.catalogue import Fact, Listed, Phrase, Plural
from core.chat.text.facts import name_of
from core.chat.text.locale import Locale
from core.chat.text.round_words import (
    bet_words,
    bonus_words,
    outcome_words,
    side_outcome_words,
    total_words,
)
from core.chat.text.shop_words import name_and_title
from core.chat.views import wins
from core.chat.views.detail import Detail
from core.game.games import game_of
from core.game.games.game import Game
from core.game.hand import Hand
from core.game.outcomes import Outcome
from core.game.rules import Rules
from core.game.seats import is_bot
from core.game.view import RoundView, SpotView
from core.house.tables.snapshot import Snapshot

_NOT_PLAIN_TO_SEE = Outcome.CHARLIE, Outcome.TIE_LOST, Outcome.DEALER_PONTOON, Outcome.DEALER_TRICK


def hand_rows(
    round_: RoundView, table: Snapshot, locale: Locale, detail: Detail
) -> Iterator[list[Line]]:
    game, hands_to_play = game_of(round_.rules), table.view.hands_to_play
    yield dealer_row(round_.dealer, game, locale, has_hole=round_.has_hole)
    for spot in round_.spots:
        in_play = hands_to_play.get(spot.player) if spot.moves else None
        name = name_and_title(spot.player, table.titles)
        for index, hand in enumerate(spot.hands):
            yield [
                locale.line(_whose(round_, name, index, in_play)),
                [Cards(hand.cards)],
                [Bold(locale.text(total_words(hand, game, plays_on=index == in_play)))],
                locale.line(_hand_notes(spot, index, round_.rules, detail)),
            ]
        if sides := list(_side_bets(spot, detail)):
            # A side bet is paid at the deal, long before the round's result can celebrate it.
            is_rare = round_.phase != "over" and wins.rare_side_bet(spot, round_.rules)
            yield [["↳"], [], [], locale.line(["🎉 " if is_rare else "", Listed(sides)])]


def dealer_row(dealer: Hand, game: Game, locale: Locale, *, has_hole: bool) -> list[Line]:
    face_down = [None] * (2 - len(dealer.cards)) if has_hole else []
    return [
        [Bold(locale.text(terms.DEALER))],
        [Cards([*dealer.cards, *face_down])],
        [Bold(locale.text(total_words(dealer, game)))] if len(dealer.cards) > 1 else [],
    ]


def results(round_: RoundView, table: Snapshot, detail: Detail) -> Iterator[Fact]:
    """Yield each player's result, with their next bet or else their balance.

    The bet replaces the balance and adds no line, so that the buttons below hardly move.
    """
    seats = () if table.heat else table.view.seats
    bets = {seat.player: seat.bet for seat in seats if not is_bot(seat.player)}
    for spot in round_.spots:
        result = _verdict(spot, round_.rules, detail)
        if bet := bets.get(spot.player):
            result += [" · ", Phrase("now bets {bet}", bet=bet_words(bet))]
        elif (balance := table.balances.get(spot.player)) is not None:
            result += [" · ", Plural("balance {n} chip", "balance {n} chips", balance)]
        yield result


def seat_rows(table: Snapshot, locale: Locale, detail: Detail) -> Iterator[list[Line]]:
    """Yield a row for each seated player who has no cards on show, with any bet."""
    view, shown = table.view, table.round_on_show
    dealt_in = {spot.player for spot in shown.spots} if shown else set()
    for seat in view.seats:
        if seat.player in dealt_in:
            continue
        if view.round and seat.bet and not is_bot(seat.player) and detail >= Detail.SIDE_BETS:
            doing = Phrase("plays the next round and bets {bet}", bet=bet_words(seat.bet))
        elif view.round and seat.player in table.view.sat_out and not is_bot(seat.player):
            doing = Phrase("is sitting out")
        elif view.round:
            doing = Phrase("plays the next round")
        elif seat.bet:
            doing = Phrase("bets {bet}", bet=bet_words(seat.bet))
        else:
            doing = Phrase("has not bet yet")
        yield locale.lines([name_and_title(seat.player, table.titles), doing])


def _whose(round_: RoundView, name: Fact, index: int, in_play: int | None) -> Fact:
    who = Phrase("hand {number}", number=index + 1) if index else name
    if index == in_play:
        # A row that opens in bold stands out. That is of no use if every row does.
        is_only_one = round_.phase == "turns" and round_.rules.pace == "turns"
        return [Bold("▶") if is_only_one else "▶", " ", who]
    return ["↳ ", who] if index else who


def _hand_notes(spot: SpotView, index: int, rules: Rules, detail: Detail) -> Listed:
    """Return the notes beside a hand: its stake, or any outcome that the result does not tell."""
    hand = spot.hands[index]
    settled = next((each for each in spot.settled if each.hand == index + 1), None)
    notes: list[Fact] = []
    if hand.is_doubled and not (settled or hand.is_given_up):
        notes.append(Phrase("doubled to {amount}", amount=hand.wager))
    elif hand.ending and hand.ending != "stood":
        notes.append(terms.ENDINGS[hand.ending])
    if settled and detail >= Detail.SIDE_BETS:
        notes += bonus_words(settled, game_of(rules))
        if settled.outcome in (Outcome.BLACKJACK, Outcome.PONTOON):
            notes.append(Phrase("pays {ratio}", ratio=rules.blackjack_pays.value))
    if settled and len(spot.settled) > 1:
        notes.append(outcome_words(settled))
    elif settled and settled.outcome in _NOT_PLAIN_TO_SEE:
        notes.append(terms.OUTCOMES[settled.outcome])
    elif not (settled or notes):
        notes.append(Phrase("bet {amount}", amount=hand.wager))
    if spot.absence and index + 1 == len(spot.hands):
        notes.insert(0, terms.ABSENCES[spot.absence])
    return Listed(notes)


def _side_bets(spot: SpotView, detail: Detail) -> Iterator[Phrase]:
    sides = [settled for settled in spot.settled if not settled.hand]
    if detail >= Detail.SIDE_BETS:
        yield from map(side_outcome_words, sides)
    if spot.insurance and all(side.wager != "insurance" for side in sides):
        yield Phrase("insured for {amount}", amount=spot.insurance)


def _verdict(spot: SpotView, rules: Rules, detail: Detail) -> list[Fact]:
    player, net = name_of(spot.player), spot.net
    if net > 0:
        won = Phrase("{player} wins <b>{amount}</b>", player=player, amount=net)
        if not wins.is_big_win(spot, rules):
            return ["🟢 ", won]
        why = wins.rare_side_bet(spot, rules) if detail >= Detail.SIDE_BETS else None
        return [wins.fanfare(spot, rules), won, [" (", why, ")"] if why else []]
    if net < 0:
        return ["🔴 ", Phrase("{player} loses <b>{amount}</b>", player=player, amount=-net)]
    return ["⚪ ", Phrase("{player} breaks even", player=player)]
