"""A solo table as its player sees it, and a hand of theirs that stood without them."""

from collections.abc import Sequence

from core.chat.message import Block, Bold, Cards, Message, Rows, Text, Usage
from core.chat.table import parts
from core.chat.table.buttons import solo_buttons
from core.chat.table.rows import dealer_row
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.game_words import GAME_WORDS
from core.chat.text.locale import Locale
from core.chat.text.round_words import total_words
from core.game.games import GAMES
from core.game.refusals import AlreadyDealt, StaleDecision
from core.house.people.news import StoodHand
from core.house.tables.snapshot import Snapshot


def solo_message(table: Snapshot, locale: Locale, remarks: Sequence[Block] = ()) -> Message:
    """Once a result is past, its balance may be far out of date."""
    view = table.view
    blocks = [
        *parts.hands(table._replace(balances=table.balances if view.round else {}), locale),
        *parts.rule_change(view, locale),
        Text([locale.line(_prompt(table, locale))]),
        *remarks,
        parts.small_print(table, locale),
    ]
    title = parts.title(parts.game_words(view).solo, view.round_number, locale)
    summary = parts.summary(view, blocks, locale)
    return Message(blocks, title, summary, solo_buttons(table, locale), locale=locale.code)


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
    return Message([told, Rows(rows)], title, locale=locale.code)


def _prompt(table: Snapshot, locale: Locale) -> Fact:
    rules = table.view.rules
    if round_ := table.live_round:
        if round_.phase == "offers":
            return Phrase("<b>{offers}?</b>", offers=parts.offers(round_, locale))
        return Phrase("<b>Your move.</b> Take your time.")
    call = Phrase(
        "<b>Place your bet</b> ({least} to {most}), by a button or as in {command}.",
        least=rules.min_bet,
        most=rules.max_bet,
        command=Usage(f"solo {rules.min_bet}"),
    )
    if table.view.round:
        check = Phrase("{command} checks the deal.", command=Usage("verify"))
        return [call, " ", check]
    return [call, " ", Phrase("Only you see this table.")]


def outdated_words(refusal: StaleDecision | AlreadyDealt) -> Phrase:
    """Nothing redraws a private message, so an outdated one is put right when it is used."""
    if isinstance(refusal, StaleDecision):
        return Phrase("That button was for an earlier moment. This is where things stand.")
    return Phrase("Finish this hand first. No new bet was placed.")
