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
from core.chat.text.catalogue import Fact, Listed, Percent, Phrase, Plural, Several, Term
from core.chat.text.facts import chips, some_of
from core.chat.text.locale import Locale
from core.chat.views.tournament_result import finalist_rows, result_words
from core.house.model.calendar import HOUR_SECONDS
from core.house.model.champions import FEWEST_FOR_PRIZES
from core.house.model.place import Place
from core.house.model.series import Repeat
from core.house.model.tournament import FINAL_SEATS, MOST_NAMED, STACK, Ending, Phase, Tournament
from core.house.tournaments.prizes import PRIZE_PLACES, percentages
from core.house.tournaments.results import finalists_of, result_of

_COUNTDOWN_SECONDS = 3600
_LEAVE = Term("a tournament's entries", "Leave")
_CANCELLED: dict[Ending | None, Phrase] = {
    "cancelled": Phrase("An admin has cancelled the tournament."),
    "too few": Phrase("The tournament is cancelled: it needs at least two entrants."),
    "no-shows": Phrase("The tournament is cancelled: fewer than two entrants came to play."),
    "unplayed": Phrase("The tournament is cancelled: nobody played."),
    "closed": Phrase("The tournament is cancelled: its table was closed during the final."),
    "unseen": Phrase("The tournament is cancelled: I could not post in this channel."),
    "reset": Phrase("The tournament is cancelled: an admin has reset everyone's chips."),
    "missed": Phrase(
        "The tournament is cancelled: I was offline for over an hour after it should have started."
    ),
}
_CALLS: dict[Phase, Phrase] = {
    "entries": Phrase("Your tournament starts {when}."),
    "qualifier": Phrase("The qualifier is on. It closes {when}."),
    "interval": Phrase("You are in the final! It begins {when}, or once all have pressed Play."),
}
_CALL_TO_TABLE = Phrase("You are in the final, at this channel's table.")
CANCEL_SERIES = Phrase("Cancel the series")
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
    """Return the ping that reminds people of the start, or calls them to play.

    The names come first, so that a post that is cut for length loses words and not people.
    """
    call = _CALLS.get(tournament.phase, _CALL_TO_TABLE).given(when=deadline_moment(tournament))
    lines = [joined([Mention(each) for each in people], " "), locale.line(call)]
    controls = [] if tournament.phase == "entries" else [[_play_button(tournament, locale)]]
    return Message([Text(lines)], controls=controls, notify=people, locale=locale.code)


def cancelled_words(tournament: Tournament) -> list[Fact]:
    is_refunded = tournament.terms.buy_in and tournament.entrants
    refund = [Phrase("Every buy-in has gone back.")] if is_refunded else []
    paused = Several(
        "After {n} cancellations in a row, the series pauses. Admins can resume it in {command}.",
        tournament.cancelled_in_a_row,
        command=Usage("overview", admin=True),
    )
    return [_CANCELLED[tournament.outcome], *refund, *[paused] * tournament.pauses_series]


def held_in(tournament: Tournament, reader_at: Place) -> list[Phrase]:
    """Return a line that names the tournament's channel, unless the reader is there."""
    words = Phrase("The tournament is in {channel}.", channel=_channel(tournament))
    return [] if tournament.is_in(reader_at) else [words]


def deadline_moment(tournament: Tournament, later_by: float = 0) -> Moment:
    """Return the end of the present phase. A far one is a date, as not every countdown ticks."""
    is_soon = tournament.deadline - tournament.seen_at <= _COUNTDOWN_SECONDS
    return Moment(tournament.deadline + later_by, "countdown" if is_soon else "date")


def _channel(tournament: Tournament) -> Mention:
    return Mention(tournament.place.channel, "channel")


def _news(tournament: Tournament) -> Iterator[Fact]:
    entrants, when = tournament.entrants, deadline_moment(tournament)
    match tournament.phase:
        case "entries":
            yield Phrase("<b>Entries are open.</b> It starts {when}.", when=when)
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
            yield Phrase(
                "<b>The final</b> takes the table in {channel}, once its round has ended.",
                channel=_channel(tournament),
            )
        case "final":
            yield Phrase(
                "<b>The final is on,</b> at the table in {channel}. Hands played: {done} of {all}",
                channel=_channel(tournament),
                done=tournament.hands_played,
                all=tournament.terms.hands,
            )
        case "over" if tournament.outcome == "won":
            yield from result_words(result_of(tournament, tournament.seen_at))
        case "over":
            yield from cancelled_words(tournament)


def _rows(tournament: Tournament, locale: Locale) -> Iterator[list[Line]]:
    if tournament.phase == "interval":
        for person in tournament.contenders:
            run = tournament.runs.get(person)
            stack = [Bold(locale.text(run.stack))] if run else []
            ready: Fact = Phrase("is ready") if person in tournament.ready else []
            yield locale.lines([Mention(person), *stack, ready])
    elif tournament.phase == "final" or tournament.outcome == "won":
        yield from finalist_rows(finalists_of(tournament), locale)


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
    if terms.buy_in or terms.prize:
        yield from _prizes(tournament)


def _prizes(tournament: Tournament) -> Iterator[Fact]:
    """Yield the pool and its places as they stand, and what more entrants would change."""
    players, pool = len(tournament.participants), chips(tournament.pool)
    if tournament.pool and players < min(PRIZE_PLACES):
        yield Phrase("The pool is <b>{chips}</b> so far.", chips=pool)
    elif tournament.pool and len(shares := percentages(players)) > 1:
        yield Phrase(
            "The pool is <b>{chips}</b>, and the top places get {shares} of it.",
            chips=pool,
            shares=_shares(shares),
        )
    elif tournament.pool:
        yield Phrase("The pool is <b>{chips}</b>, all for the winner.", chips=pool)
    if tournament.phase == "entries":
        yield from (_more_places(fewest) for fewest in PRIZE_PLACES if fewest > players)
    if not (tournament.series and tournament.terms.prize):
        return
    if not tournament.house_prize:
        yield Several(
            "The house adds {chips} only if at least {n} people play.",
            FEWEST_FOR_PRIZES,
            chips=chips(tournament.terms.prize),
        )
    elif len(tournament.qualified) < FEWEST_FOR_PRIZES:
        yield Several(
            "The house adds its prize only if at least {n} people play.", FEWEST_FOR_PRIZES
        )


def _more_places(players: int) -> Phrase:
    if len(shares := percentages(players)) == 1:
        return Several("With {n} or more players, the winner takes it all.", players)
    return Several(
        "With {n} or more players, the top places get {shares}.", players, shares=_shares(shares)
    )


def _shares(shares: Sequence[int]) -> Listed:
    return Listed([Percent(each / 100) for each in shares], "and")


def _may_have_no_shows(tournament: Tournament) -> bool:
    """True until the entrants have had their time to come and play."""
    if tournament.phase == "interval":
        return not tournament.has_qualifier
    return tournament.phase in ("entries", "qualifier")


def _small_print(tournament: Tournament) -> Iterator[Fact]:
    if tournament.phase in ("entries", "qualifier", "counting"):
        yield Several(
            "With more than {n} entrants, a qualifier decides who plays the final. "
            "In it, an unplayed hand costs {least}.",
            FINAL_SEATS,
            least=tournament.rules.min_bet,
        )
    if tournament.phase == "entries":
        length = _length(tournament.terms.qualifier_seconds)
        yield Phrase("A qualifier stays open for {length}.", length=length)
    if _may_have_no_shows(tournament):
        yield Phrase("Whoever does not press Play or bet in time is out, and gets any buy-in back.")
    yield Phrase("In the final, whoever misses two hands in a row is out.")


def _length(seconds: int) -> Phrase:
    if seconds % HOUR_SECONDS:
        return Plural("{n} minute", "{n} minutes", seconds // 60)
    return Plural("{n} hour", "{n} hours", seconds // HOUR_SECONDS)


def _buttons(tournament: Tournament, locale: Locale) -> list[Button]:
    if tournament.phase == "over":
        return []
    if tournament.phase == "entries":
        return [
            Button(f"tournament-join:{tournament.id}", locale.text("Join"), "primary", "+"),
            Button(f"tournament-leave:{tournament.id}", locale.text(_LEAVE), key="-"),
        ]
    standings = Button(f"tournament-standings:{tournament.id}", locale.text("Standings"), key="=")
    return [_play_button(tournament, locale), standings]


def _play_button(tournament: Tournament, locale: Locale) -> Button:
    return Button(f"tournament-play:{tournament.id}", locale.text("Play"), "primary", "!")
