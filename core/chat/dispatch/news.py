"""Tells a person their news in one message: what became of their chips, hands, titles and seats."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from core.chat.dispatch.call import Call
from core.chat.message import Block, Bold, Button, Mention, Message, Text
from core.chat.platform import Undelivered
from core.chat.text.catalogue import Fact, Phrase, Several
from core.chat.text.earned_words import EARNED
from core.chat.text.facts import chips
from core.chat.text.locale import Locale
from core.chat.text.role_words import role_problem_words
from core.chat.text.shop_words import title_name
from core.chat.text.stored_words import named
from core.chat.views.buttons import in_fives, join_button, solo_button
from core.chat.views.next_steps import play_button, with_buttons
from core.chat.views.private import stood_hand_message
from core.chat.views.shop import wear_earned_buttons
from core.game.events import Dismissal
from core.game.seats import WAITING_SECONDS
from core.game.state import IDLE_SECONDS
from core.house.chips.dailies import FreeChipsStatus
from core.house.model.earned import EarnedTitle
from core.house.model.news import (
    CalledOffBet,
    CancelledEntry,
    MissedEntry,
    Payment,
    Placing,
    SeasonPrize,
    TournamentNews,
)
from core.house.model.place import Place
from core.house.people.mailbox import Digest
from core.house.store.errors import StoreUnavailable

# A message that is too long for its platform would be refused at every try.
_MOST_GIVERS = 10
_MOST_HANDS = 3
_MOST_PAYMENTS = 5
_MOST_TOURNAMENTS = 5

_DISMISSALS: dict[Dismissal, Phrase] = {
    "missed rounds": Phrase("You missed two rounds in a row, so you lost your seat in {channel}."),
    "idle": Several(
        "You did not play for {n} minutes, so you lost your seat in {channel}.", IDLE_SECONDS // 60
    ),
    "gave way": Phrase(
        "You had not bet, and the table in {channel} was full, so someone else has your seat."
    ),
    "fewer seats": Phrase("The table in {channel} has fewer seats now, so you lost yours."),
    "wait ran out": Several(
        "No seat came free in {channel} within {n} minutes, so you are off its waiting list.",
        WAITING_SECONDS // 60,
    ),
    "list closed": Phrase("The waiting list in {channel} was closed before you had a seat."),
}


async def tell_news(call: Call) -> None:
    async def tell(digest: Digest) -> None:
        await call.locales.look_up(call.server)  # A click that was refused has not read it yet.
        # News is deleted once it is told, and a reply that is only queued may yet be lost.
        await call.interaction.reply_at_once(_news_message(digest, call.place, call.locale))

    if call.may_have_news:
        with suppress(StoreUnavailable, Undelivered):  # The news stays stored for next time.
            await call.house.mailbox.deliver(call.place, call.person, tell)


def _news_message(digest: Digest, place: Place, locale: Locale) -> Message:
    hands = [stood_hand_message(each, locale) for each in digest.stood_hands[-_MOST_HANDS:]]
    first, *later = hands or [Message([], locale=locale.code)]
    blocks: list[Block] = [*first.blocks]
    for hand in later:
        blocks += [Text([[Bold(hand.title)]]), *hand.blocks]
    lines = [_tournament_words(each) for each in digest.tournaments[-_MOST_TOURNAMENTS:]]
    if digest.is_about_chips:
        lines += _chips_lines(digest)
    lines += map(_earned_words, digest.titles)
    for lost in digest.lost_places:
        lines.append(["🪑 ", _DISMISSALS[lost.why].given(channel=Mention(lost.channel, "channel"))])
    blocks.append(Text(locale.lines(lines)))
    wear = in_fives(wear_earned_buttons(digest.titles, locale))
    message = replace(first, blocks=blocks, controls=[*first.controls, *wear])
    return with_buttons(message, _next_steps(digest, place, locale))


def _earned_words(title: EarnedTitle) -> Fact:
    name, feat = EARNED[title]
    told = Phrase("You have earned the title <b>{title}</b>: “{feat}”", title=name, feat=feat)
    return ["🏅 ", told]


def _chips_lines(digest: Digest) -> Iterator[Fact]:
    if digest.was_reset:
        yield Phrase("An admin has reset everyone's chips.")
    for words in _gift_words(digest.gifts):
        yield ["🎁 ", words]
    yield from map(_payment_words, digest.payments[-_MOST_PAYMENTS:])
    amount, person = chips(abs(digest.correction)), digest.person
    if digest.correction > 0:
        yield ["🎁 ", Phrase("An admin added <b>{chips}</b> to your wallet.", chips=amount)]
    elif digest.correction < 0:
        yield Phrase("An admin took <b>{chips}</b> from your wallet.", chips=amount)
    holding = (
        Phrase("You now have <b>{chips}</b>, and {staked} on tables.", staked=person.staked)
        if person.staked
        else Phrase("You now have <b>{chips}</b>.")
    )
    yield holding.given(chips=chips(person.funds(digest.config.settings)))


def _payment_words(paid: Payment) -> Fact:
    amount = chips(paid.chips)
    if isinstance(paid, SeasonPrize):
        won = Phrase("You won <b>{chips}</b> in season {number}.", chips=amount, number=paid.season)
        return ["🏆 ", won]
    if isinstance(paid, CalledOffBet):
        return Phrase(
            "My data had to be restored, so your bet was called off and <b>{chips}</b> went back "
            "to you.",
            chips=amount,
        )
    undone = Phrase(
        "I could not give you the role of {title}, so the purchase is undone and <b>{chips}</b> "
        "went back to you.",
        title=title_name(paid.listing),
        chips=amount,
    )
    return [undone, " ", role_problem_words(paid.problem, paid.listing.role)]


def _tournament_words(news: TournamentNews) -> Fact:
    paid = Phrase("Your buy-in of <b>{chips}</b> has come back.")
    match news:
        case CancelledEntry():
            told = Phrase("The tournament in {channel} was cancelled.")
        case MissedEntry():
            told = Phrase("The tournament in {channel} went ahead without you.")
        case Placing(place=None):
            told = Phrase("The tournament in {channel} is over. You were out, with no place.")
        case Placing(place=int(place)):
            told = Phrase(
                "You finished <b>#{place}</b> of {players} in the tournament in {channel}.",
                place=place,
                players=news.players,
            )
            paid = Phrase("Your prize is <b>{chips}</b>.")
    told = told.given(channel=Mention(news.channel, "channel"))
    return [told, " ", paid.given(chips=chips(news.chips))] if news.chips else told


def _gift_words(by_giver: Counter[str | None]) -> Iterator[Phrase]:
    """Yield a sentence for each of the most generous givers, and one for all the others."""
    others = len(by_giver) - _MOST_GIVERS
    listed = by_giver.most_common(_MOST_GIVERS if others > 1 else None)
    for giver, given in listed:
        yield Phrase("{person} gave you <b>{chips}</b>.", person=named(giver), chips=chips(given))
    if others > 1:
        rest = by_giver.total() - sum(given for _, given in listed)
        yield Several("{n} others gave you <b>{chips}</b>.", others, chips=chips(rest))


def _next_steps(digest: Digest, place: Place, locale: Locale) -> list[Button]:
    """Return the buttons that lead back to play, for someone who is not playing here already.

    Join acts on the channel where it is clicked. The way to any other table is its channel's name.
    """
    config, person = digest.config, digest.person
    if digest.is_at_table or not FreeChipsStatus(person, config, digest.now).can_bet_at(place):
        return []
    if digest.lost_places:
        was_here = any(lost.channel == place.channel for lost in digest.lost_places)
        join = [join_button(locale)] if was_here and not digest.is_table_reserved else []
        return [*join, solo_button(locale)] if config.settings.solo else join
    has_bet_today = person.profile.on(config.calendar.day(digest.now)).rounds
    play = None if has_bet_today else play_button(config, place, locale)
    return [play] if play else []
