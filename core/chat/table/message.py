"""The table as people see it: one message a round, drawn from the view alone."""

from collections.abc import Iterator

from core.chat.message import Block, Line, Link, Message, Moment, Note, Rows, Text, Usage
from core.chat.table.buttons import buttons_for
from core.chat.table.rows import hand_rows, results, seat_rows
from core.chat.text import rule_words, terms
from core.chat.text.catalogue import Fact, Listed, Phrase
from core.chat.text.facts import name_of
from core.chat.text.locale import Locale
from core.chat.text.screen_reader import sentences
from core.game.moves import Move
from core.game.shuffle import fingerprint, short_hash
from core.game.side_bets import INSURANCE_PAYS
from core.game.view import TableView
from core.house.tables.snapshot import Snapshot

_INSURANCE = Phrase(
    "Insuring costs half your bet, and pays {odds}:1 on a dealer blackjack.", odds=INSURANCE_PAYS
)
_GIVING_WAY = Phrase(
    "If seats run short, bots give way, then those who sat out, then the newest. "
    "Their bets go back."
)
_MOST_SUITS_TOLD = 40
"""With more cards than this, a summary gives only their ranks, so that every hand fits in it."""


def table_message(table: Snapshot, locale: Locale, *, is_past: bool = False) -> Message:
    """A past one is a result that stays in the channel, with nothing left to press."""
    view, round_ = table.view, table.view.round
    blocks: list[Block] = []
    if round_:
        blocks.append(Rows(list(hand_rows(round_, locale))))
        if round_.phase == "over":
            blocks.append(Text(locale.lines(results(round_, table))))
    if not is_past and (seats := list(seat_rows(view, locale))):
        blocks.append(Rows(seats))
    if change := list(_rule_change(view, locale)):
        blocks.append(Text(locale.lines(change)))
    if not is_past:
        blocks.append(Text([locale.line(_prompt(view, locale))]))
    blocks.append(Note(locale.lines([*_small_print(view, is_past), *_shoe_words(view)])))
    return Message(
        blocks,
        locale.text("Blackjack · round {number}", number=str(view.round_number)),
        _summary(view, blocks, locale),
        controls=[] if is_past else buttons_for(view, locale),
        locale=locale.code,
    )


def ping_message(table: Snapshot, locale: Locale) -> Message:
    people = table.people_to_ping
    link = Link(locale.text("the table"), table.place, table.posted.message_id)
    ping = locale.line(
        "{players}, {the_table} is waiting for you.",
        players=Listed([name_of(person) for person in people]),
        the_table=link,
    )
    return Message([Text([ping])], notify=people, locale=locale.code)


def _prompt(view: TableView, locale: Locale) -> Fact:
    round_, rules = view.round, view.rules
    if view.is_closed:
        return Phrase("The table is closed. Join to open it again.")
    when = Moment(view.deadline or 0, "countdown")
    if round_ is None or round_.phase == "over":
        call = (
            Phrase("<b>Next round: place your bets</b> ({least} to {most}).")
            if round_
            else Phrase("<b>Place your bets</b> ({least} to {most}).")
        ).given(least=rules.min_bet, most=rules.max_bet)
        return [call, " ", Phrase("The cards come {when}.", when=when)] if view.deadline else call
    waiting = [spot for spot in round_.spots if spot.moves]
    names = Listed([name_of(spot.player) for spot in waiting])
    if round_.phase == "turns":
        return Phrase("{player} <b>to act</b> · auto-stand {when}", player=names, when=when)
    offered = [name for move, name in terms.OFFERS.items() if any(move in s.moves for s in waiting)]
    offers = locale.text(Listed(offered, "or"))
    return Phrase(
        "<b>{offers}?</b> Waiting for {players}. Closes {when}.",
        offers=offers[:1].upper() + offers[1:],
        players=names,
        when=when,
    )


def _rule_change(view: TableView, locale: Locale) -> Iterator[Fact]:
    if view.former_rules:
        old, new = view.former_rules, view.rules
        yield Phrase("<b>New rules from the next deal</b>")
    elif view.round and view.round.former_rules:
        old, new = view.round.former_rules, view.round.rules
        yield Phrase("<b>New rules from this round</b>")
    else:
        return
    yield from rule_words.changes(old, new, locale)
    dropped = set(old.side_bets) - set(new.side_bets)
    if new.min_bet > old.min_bet or new.max_bet < old.max_bet or dropped:
        yield Phrase("Any bet that no longer fits has been returned.")
    if new.seats < old.seats:
        yield _GIVING_WAY


def _small_print(view: TableView, is_past: bool) -> Iterator[Fact]:
    if view.round and any(Move.INSURE in spot.moves for spot in view.round.spots):
        yield _INSURANCE
    if not is_past:
        yield rule_words.headline((view.round or view).rules)


def _shoe_words(view: TableView) -> Iterator[Phrase]:
    round_, shoes = view.round, view.commitments
    if round_ and round_.contribution is not None:
        mix = short_hash(round_.contribution)
        yield Phrase("A new shoe was shuffled, your bets mixed in ({hash}).", hash=mix)
    if round_ and round_.shoe != shoes.current:
        yield Phrase(
            "Shoe {shoe} is retired: {command} checks it.",
            shoe=fingerprint(round_.shoe),
            command=Usage("verify"),
        )
    current, following = fingerprint(shoes.current), fingerprint(shoes.following)
    yield Phrase("Shoe {shoe} · next {following}", shoe=current, following=following)


def _summary(view: TableView, blocks: list[Block], locale: Locale) -> Line:
    """The table in words, with the news first. The small print would only tire a listener."""
    spots = view.round.spots if view.round else ()
    with_suits = sum(len(hand.cards) for spot in spots for hand in spot.hands) <= _MOST_SUITS_TOLD
    told = [block for kind in (Text, Rows) for block in blocks if isinstance(block, kind)]
    if view.round and view.round.phase == "over":
        opening = locale.text("Blackjack, round {number} is over.", number=str(view.round_number))
    else:
        opening = locale.text("Blackjack, round {number}.", number=str(view.round_number))
    said = sentences(told, locale, with_suits=with_suits)
    return [opening, *(span for sentence in said for span in (" ", *sentence))]
