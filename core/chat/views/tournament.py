"""A tournament's one public message, from its entries to its result, and its pings."""

from collections.abc import Iterator, Sequence

from core.chat.message import (
    Block,
    Bold,
    Button,
    Line,
    Mention,
    Message,
    Moment,
    Note,
    Rows,
    Text,
    Usage,
    joined,
)
from core.chat.text import rule_words
from core.chat.text.catalogue import Fact, Listed, Percent, Phrase, Plural, Several
from core.chat.text.facts import chips, hands, some_of
from core.chat.text.locale import Locale
from core.house.model.series import Repeat
from core.house.model.tournament import FINAL_SEATS, MOST_NAMED, STACK, Ending, Tournament
from core.house.tournaments.prizes import percentages, places

_COUNTDOWN_SECONDS = 3600
_CANCELLED: dict[Ending | None, Phrase] = {
    "cancelled": Phrase("An admin has cancelled the tournament."),
    "too few": Phrase("The tournament is cancelled: it needs at least two entrants."),
    "no-shows": Phrase("The tournament is cancelled: fewer than two entrants came to play."),
    "unplayed": Phrase("The tournament is cancelled: nobody played."),
    "closed": Phrase("The tournament is cancelled: its table was closed during the final."),
    "unseen": Phrase("The tournament is cancelled: I could not post in this channel."),
    "reset": Phrase("The tournament is cancelled: an admin has reset everyone's chips."),
    "missed": Phrase("The tournament is cancelled: I was away for over an hour past its start."),
}
REPEATS: dict[Repeat, Phrase] = {
    "daily": Phrase("It is held every day at this time."),
    "weekly": Phrase("It is held every week at this time."),
}


def tournament_message(tournament: Tournament, locale: Locale, own: Sequence[Fact] = ()) -> Message:
    """Return the tournament's message. For a private copy, `own` says how the reader stands."""
    blocks: list[Block] = [Text(locale.lines(_news(tournament)))]
    if rows := list(_rows(tournament, locale)):
        blocks.append(Rows(rows))
    if own:
        blocks.append(Text(locale.lines(own)))
    if tournament.phase != "over":
        blocks.append(Text(locale.lines(_terms(tournament))))
        rules = rule_words.outline(tournament.rules)
        blocks.append(Note(locale.lines([*rules, *_small_print(tournament)])))
    title, controls = locale.text("Blackjack tournament"), _buttons(tournament, locale)
    rows_of_buttons, winners = [controls] if controls else [], list(tournament.prizes)
    return Message(blocks, title, None, rows_of_buttons, may_notify=winners, locale=locale.code)


def ping_message(tournament: Tournament, people: Sequence[str], locale: Locale) -> Message:
    """Return the ping that calls people to the qualifier or the final.

    The names come first, so that a post that is cut for length loses words and not people.
    """
    when = Moment(tournament.deadline, "countdown")
    if tournament.phase == "qualifier":
        call = Phrase("The qualifier is on. It closes {when}.", when=when)
    elif tournament.phase == "interval":
        call = Phrase(
            "You are in the final! It begins {when}, or once all have pressed Play.", when=when
        )
    else:
        call = Phrase("The final is starting here. Press Play or bet, to be dealt in.")
    lines = [joined([Mention(each) for each in people], " "), locale.line(call)]
    controls = [[_play_button(tournament, locale)]]
    return Message([Text(lines)], controls=controls, notify=people, locale=locale.code)


def cancelled_words(tournament: Tournament) -> list[Fact]:
    is_refunded = tournament.terms.buy_in and tournament.entrants
    refund = [Phrase("Every buy-in has gone back.")] if is_refunded else []
    paused = Several(
        "That makes {n} in a row, so the series is paused. An admin can resume it in {command}.",
        tournament.cancelled_in_a_row,
        command=Usage("overview", admin=True),
    )
    return [_CANCELLED[tournament.outcome], *refund, *[paused] * tournament.pauses_series]


def starts_when(tournament: Tournament) -> Moment:
    is_soon = tournament.deadline - tournament.seen_at <= _COUNTDOWN_SECONDS
    return Moment(tournament.deadline, "countdown" if is_soon else "date")


def _news(tournament: Tournament) -> Iterator[Fact]:
    entrants, when = tournament.entrants, Moment(tournament.deadline, "countdown")
    match tournament.phase:
        case "entries":
            yield Phrase("<b>Entries are open.</b> It starts {when}.", when=starts_when(tournament))
            if tournament.series:
                yield REPEATS[tournament.series.repeat]
            names = some_of([Mention(each) for each in entrants], MOST_NAMED)
            entered = Plural("{n} entrant: {names}", "{n} entrants: {names}", len(entrants))
            yield entered.given(names=names) if entrants else Phrase("Nobody has entered yet.")
        case "qualifier" | "counting":
            yield Phrase(
                "<b>The qualifier is on.</b> Press Play for your hands, in private. "
                "It closes {when}, or once all are done.",
                when=when,
            )
            playing = len(tournament.contenders)
            done = playing - len(tournament.unfinished)
            yield Phrase("Finished: {done} of {all}", done=done, all=playing)
        case "interval" if not tournament.has_qualifier:
            yield Phrase(
                "<b>The final</b> begins {when}, or once all its players have pressed Play.",
                when=when,
            )
        case "interval":
            yield Phrase(
                "<b>The final</b> begins {when}, or once all its players have pressed Play. "
                "They start afresh, and qualified with these stacks.",
                when=when,
            )
        case "seating":
            yield Phrase("<b>The final</b> takes this channel's table, once its round has ended.")
        case "final":
            yield Phrase(
                "<b>The final is on,</b> at this channel's table. Hands played: {done} of {all}",
                done=tournament.hands_played,
                all=tournament.terms.hands,
            )
        case "over" if tournament.outcome == "won":
            yield from _result(tournament)
        case "over":
            yield from cancelled_words(tournament)


def _result(tournament: Tournament) -> Iterator[Fact]:
    first = [Mention(each.person) for each in places(tournament.standings)[0]]
    won = Plural("{people} wins the tournament!", "{people} win the tournament!", len(first))
    yield ["🏆 ", won.given(people=Listed(first, "and"))]
    yield Several(
        "{n} people played for a pool of {chips}.",
        len(tournament.participants),
        chips=chips(tournament.pool),
    )


def _rows(tournament: Tournament, locale: Locale) -> Iterator[list[Line]]:
    if tournament.phase == "interval":
        for person in tournament.contenders:
            run = tournament.runs.get(person)
            stack: list[Fact] = [Bold(locale.text(run.stack))] if run else []
            ready: Fact = Phrase("is ready") if person in tournament.ready else []
            yield locale.lines([Mention(person), *stack, ready])
    elif tournament.phase == "final" or tournament.outcome == "won":
        place = 1
        for tied in places(tournament.standings):
            for each in tied:
                notes: list[Fact] = []
                if each.lasted is not None:
                    notes.append(Phrase("out after {hands}", hands=hands(each.lasted)))
                if prize := tournament.prizes.get(each.person):
                    notes.append(Phrase("wins <b>{chips}</b>", chips=chips(prize)))
                stack = Phrase("stack {amount}", amount=each.stack)
                yield locale.lines([f"{place}.", Mention(each.person), stack, Listed(notes)])
            place += len(tied)


def _terms(tournament: Tournament) -> Iterator[Fact]:
    terms, rules = tournament.terms, tournament.rules
    yield Several(
        "{n} hands from a stack of {stack}, betting {least} to {most}. The largest stack wins.",
        terms.hands,
        stack=STACK,
        least=rules.min_bet,
        most=rules.max_bet,
    )
    if tournament.phase == "entries":
        buy_in = Phrase("The buy-in is <b>{chips}</b>.", chips=chips(terms.buy_in))
        yield buy_in if terms.buy_in else Phrase("Entry is free.")
    if tournament.pool:
        shares = [Percent(each / 100) for each in percentages(len(tournament.participants))]
        pool = (
            Phrase("The pool is <b>{chips}</b>, and the top places get {shares} of it.")
            if len(shares) > 1
            else Phrase("The pool is <b>{chips}</b>, all for the winner.")
        )
        yield pool.given(chips=chips(tournament.pool), shares=Listed(shares, "and"))


def _small_print(tournament: Tournament) -> Iterator[Fact]:
    if tournament.phase in ("entries", "qualifier", "counting"):
        yield Several(
            "With more than {n} entrants, a qualifier decides who plays the final. "
            "In it, an unplayed hand costs {least}.",
            FINAL_SEATS,
            least=tournament.rules.min_bet,
        )
    is_awaiting_finalists = tournament.phase == "interval" and not tournament.has_qualifier
    if tournament.phase in ("entries", "qualifier") or is_awaiting_finalists:
        yield Phrase("Whoever does not press Play or bet in time is out, and gets any buy-in back.")
    yield Phrase("In the final, whoever misses two hands in a row is out.")


def _buttons(tournament: Tournament, locale: Locale) -> list[Button]:
    if tournament.phase == "over":
        return []
    if tournament.phase == "entries":
        return [
            Button(f"tournament-join:{tournament.id}", locale.text("Join"), "primary", "+"),
            Button(f"tournament-leave:{tournament.id}", locale.text("Leave"), key="-"),
        ]
    standings = Button(f"tournament-standings:{tournament.id}", locale.text("Standings"), key="=")
    return [_play_button(tournament, locale), standings]


def _play_button(tournament: Tournament, locale: Locale) -> Button:
    return Button(f"tournament-play:{tournament.id}", locale.text("Play"), "primary", "!")
