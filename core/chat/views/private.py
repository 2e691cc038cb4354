"""A private table as its player sees it, and a hand of theirs that stood without them."""

from collections.abc import Iterable, Sequence
from functools import partial

from core.chat.message import (
    Block,
    Bold,
    Button,
    Cards,
    Menu,
    Message,
    Rows,
    Text,
    Tone,
)
from core.chat.text import rule_words
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.facts import some_of
from core.chat.text.game_words import GAME_WORDS
from core.chat.text.locale import Locale
from core.chat.text.round_words import total_words
from core.chat.views import parts
from core.chat.views.rows import dealer_row
from core.chat.views.wins import is_big_win
from core.game.games import GAMES, GameName
from core.game.view import TableView
from core.house.model.news import StoodHand
from core.house.tables.snapshot import Snapshot

_CHANGES_NAMED = 2


def private_message(
    table: Snapshot,
    title: str,
    prompts: Iterable[Fact],
    remarks: Sequence[Block],
    controls: Sequence[Sequence[Button] | Menu],
    locale: Locale,
) -> Message:
    """Return the message of a private table of any kind.

    The balance is shown only beside a fresh result, since an older balance may be far off.
    """
    view = table.view
    blocks = [
        *parts.hands(table._replace(balances=table.balances if view.round else {}), locale),
        *_rule_change(view, locale),
        Text(locale.lines(prompts)),
        *remarks,
        *([] if view.is_closed else [parts.small_print(table, locale)]),
    ]
    summary = partial(parts.summary, view, blocks, locale)
    return Message(
        blocks, title, summary, controls, table="private", locale=locale.code, tone=tone_of(view)
    )


def tone_of(view: TableView) -> Tone:
    """Return the tone of a private table: how its round went, if that has just ended."""
    if not (view.round and view.round.phase == "over"):
        return parts.phase_tone(view)
    (spot,) = view.round.spots
    return "big win" if is_big_win(spot, view.round.rules) else _tone_of_net(spot.net)


def _tone_of_net(net: int) -> Tone:
    return "won" if net > 0 else "lost" if net < 0 else "even"


def _rule_change(view: TableView, locale: Locale) -> list[Block]:
    """Return one line on new rules, which at a private table come with every change of channel."""
    shown = view if view.former_rules or not view.round else view.round
    if (old := shown.former_rules) is None:
        return []
    new = shown.rules
    is_after_this_hand = shown is view and view.round is not None
    if new.game == old.game:
        line = (
            Phrase("<b>From your next hand:</b> {changes}")
            if is_after_this_hand
            else Phrase("<b>New rules:</b> {changes}")
        ).given(changes=some_of(rule_words.changes(old, new, locale), _CHANGES_NAMED))
    elif is_after_this_hand:
        line = next_game_words(new.game)
    else:
        line = Phrase("The game is now <b>{game}</b>.", game=GAME_WORDS[new.game].name)
    return [Text([locale.line(line)])]


def next_game_words(game: GameName) -> Phrase:
    return Phrase("<b>From your next hand:</b> {changes}", changes=GAME_WORDS[game].name)


def private_prompt(table: Snapshot, your_move: Phrase, locale: Locale) -> Phrase:
    """Return what a private table is waiting for."""
    if (round_ := table.live_round) is None:
        rules = table.view.rules
        return Phrase(
            "<b>Place your bet</b> ({least} to {most}).", least=rules.min_bet, most=rules.max_bet
        )
    if round_.phase == "offers":
        return Phrase("<b>{offers}?</b>", offers=parts.offers(round_, locale))
    return your_move


def stood_hand_message(stood: StoodHand, locale: Locale) -> Message:
    game, words = GAMES[stood.game], GAME_WORDS[stood.game]
    rows = [dealer_row(stood.dealer, game, locale, has_hole=not stood.dealer.cards)]
    for hand in stood.hands:
        total = Bold(locale.text(total_words(hand, game)))
        rows.append(locale.lines([Phrase("Your hand"), Cards(hand.cards), total]))
    if stood.net:
        result = (
            Phrase("You left a solo hand unfinished, so it stood, and you won <b>{amount}</b>.")
            if stood.net > 0
            else Phrase(
                "You left a solo hand unfinished, so it stood, and you lost <b>{amount}</b>."
            )
        ).given(amount=abs(stood.net))
    else:
        result = Phrase("You left a solo hand unfinished, so it stood, and you broke even.")
    told = Text(locale.lines(filter(None, [result, words.before_standing])))
    title = parts.title(words.solo, stood.round, locale)
    return Message([told, Rows(rows)], title, locale=locale.code, tone=_tone_of_net(stood.net))
