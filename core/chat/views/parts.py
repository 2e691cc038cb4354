"""The parts of a table's message that all kinds of table share."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial

from core.chat.message import Block, Line, Message, Moment, Note, Rows, Text, Tone
from core.chat.text import rule_words, terms
from core.chat.text.catalogue import Fact, Listed, Phrase, Rounded
from core.chat.text.facts import name_of
from core.chat.text.game_words import GAME_WORDS, GameWords
from core.chat.text.locale import Locale
from core.chat.text.screen_reader import sentences
from core.chat.views.buttons import table_buttons
from core.chat.views.detail import Detail
from core.chat.views.rows import hand_rows, results
from core.game.moves import Move
from core.game.rules import Rules
from core.game.shuffle import fingerprint
from core.game.side_bets import INSURANCE_PAYS
from core.game.view import Commitments, RoundView, TableView
from core.house.tables.snapshot import Snapshot

_INSURANCE = Phrase(
    "Insuring costs half your bet, and pays {odds}:1 on a dealer blackjack.", odds=INSURANCE_PAYS
)
_GIVING_WAY = Phrase(
    "If seats run short, bots give way, then those who sat out, then the newest. "
    "Their bets go back."
)
_MOST_SUITS_TOLD = 40
"""The most cards whose suits a summary names. With more, it names only ranks, so all hands fit."""


def channel_table(
    table: Snapshot,
    blocks: list[Block],
    title: str,
    locale: Locale,
    shorten: Callable[[], Message] | None,
) -> Message:
    """Return the message of a channel's table, made of those blocks."""
    return Message(
        blocks,
        title,
        partial(summary, table.view, blocks, locale),
        table_buttons(table, locale),
        may_notify=table.named,
        table="channel",
        locale=locale.code,
        tone=phase_tone(table.view),
        shorten=shorten,
    )


def phase_tone(view: TableView) -> Tone:
    if view.is_closed:
        return "closed"
    if view.round is None:
        return "betting"
    return "over" if view.round.phase == "over" else "playing"


def hands(table: Snapshot, locale: Locale, detail: Detail = Detail.NOTICES) -> list[Block]:
    """Return blocks for the hands and results of the current round or, until a deal, the last."""
    if (round_ := table.round_on_show) is None:
        return []
    heading = "" if table.view.round else locale.text("Last round")
    rows = Rows(list(hand_rows(round_, table, locale, detail)), heading)
    if round_.phase != "over":
        return [rows]
    return [rows, Text(locale.lines(results(round_, table, detail)))]


def game_words(view: TableView) -> GameWords:
    """Return the vocabulary of the game of the round on show, or of the round that takes bets."""
    return GAME_WORDS[(view.round or view).rules.game]


def title(name: Fact, number: int, locale: Locale) -> str:
    return locale.text("{game} · round {number}", game=name, number=str(number))


def hand_number(table: Snapshot) -> int:
    """Return the number, within a heat, of the round on show or of the round that takes bets."""
    round_ = table.view.round
    return table.view.sitting.rounds + (round_ is None or round_.phase != "over")


def rule_change(view: TableView, locale: Locale, detail: Detail) -> list[Block]:
    """Return the notice of new rules, if any. With less detail, it is only its first line."""
    change = list(_rule_change(view, locale))[: None if detail >= Detail.NOTICES else 1]
    return [Text(locale.lines(change))] if change else []


def offers(round_: RoundView, locale: Locale) -> str:
    """Return the names of the offers that await an answer, capitalized to open a sentence."""
    moves = {move for spot in round_.spots for move in spot.moves}
    words = locale.text(
        Listed([terms.OFFERS[move] for move in terms.OFFERS if move in moves], "or")
    )
    return words[:1].upper() + words[1:]


def small_print(table: Snapshot, locale: Locale) -> Note:
    """Return the note below a table: its rules in outline, and the state of its shoe."""
    view, round_ = table.view, table.live_round
    half_decks = max(1, round(2 * view.decks_left))
    facts: list[Fact] = [*_outline(table.rules_in_play, half_decks, locale)]
    if round_ is None:  # A fingerprint is of use only before a bet is made.
        facts.append(_fingerprints(view.commitments))
    elif any(Move.INSURE in spot.moves for spot in round_.spots):
        facts.insert(0, _INSURANCE)
    dealt = view.round if view.round_number > view.sitting.first_round else None
    if dealt and dealt.contribution is not None and dealt.rules.penetration:
        opened = Phrase("Round {number} opened a new shoe.", number=str(view.round_number))
        facts.insert(0, Phrase("This hand opened a new shoe.") if table.heat else opened)
    return Note(locale.lines(facts))


@lru_cache(maxsize=256)  # Every rendering of a table needs these lines, which seldom change.
def _outline(rules: Rules, half_decks_left: int, locale: Locale) -> Sequence[str]:
    facts = rule_words.outline(rules)
    if rules.penetration:
        left = Rounded(half_decks_left / 2, places=half_decks_left % 2)
        facts[-1] = [facts[-1], " · ", Phrase("decks left: about {decks}", decks=left)]
    return [locale.text([fact]) for fact in facts]


def _fingerprints(shoes: Commitments) -> Phrase:
    """Return the fingerprint of the shoe that deals the next round, or both if either might."""
    current, following = fingerprint(shoes.current), fingerprint(shoes.following)
    if shoes.retires_first == "maybe":
        both = Phrase("Shoe's fingerprint: {shoe} · the next shoe's: {following}")
        return both.given(shoe=current, following=following)
    shoe = following if shoes.retires_first == "yes" else current
    return Phrase("Shoe's fingerprint: {shoe}", shoe=shoe)


def summary(view: TableView, blocks: list[Block], locale: Locale) -> Line:
    """Return the table as plain sentences for a screen reader: news first, and no small print."""
    spots = view.round.spots if view.round else ()
    with_suits = sum(len(hand.cards) for spot in spots for hand in spot.hands) <= _MOST_SUITS_TOLD
    told = [block for kind in (Text, Rows) for block in blocks if isinstance(block, kind)]
    is_over = view.round and view.round.phase == "over"
    told_as = (
        Phrase("{game}, round {number} is over.") if is_over else Phrase("{game}, round {number}.")
    )
    opening = locale.text(told_as.given(game=game_words(view).name, number=str(view.round_number)))
    said = sentences(told, locale, with_suits=with_suits)
    return [opening, *(span for sentence in said for span in (" ", *sentence))]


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


def prompt(view: TableView, locale: Locale) -> Fact:
    """Return the line that says what a channel's table is waiting for."""
    round_, rules = view.round, view.rules
    when = Moment(view.deadline or 0, "countdown")
    if round_ is None or round_.phase == "over":
        call = (
            Phrase("<b>Next round: place your bets</b> ({least} to {most}).")
            if round_
            else Phrase("<b>Place your bets</b> ({least} to {most}).")
        ).given(least=rules.min_bet, most=rules.max_bet)
        return [call, " ", Phrase("The cards come {when}.", when=when)] if view.deadline else call
    names = Listed([name_of(spot.player) for spot in round_.spots if spot.moves])
    if round_.phase == "offers":
        return Phrase(
            "<b>{offers}?</b> Waiting for {players}. Closes {when}.",
            offers=offers(round_, locale),
            players=names,
            when=when,
        )
    timeout = game_words(view).timeout
    if round_.rules.pace == "together":
        return Phrase(
            "<b>Still deciding:</b> {players} · next {timeout} {when}",
            players=names,
            timeout=timeout,
            when=when,
        )
    return Phrase(
        "{player} <b>to act</b> · {timeout} {when}", player=names, timeout=timeout, when=when
    )
