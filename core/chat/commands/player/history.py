"""Past rounds. People see their own; admins see anyone's, to settle a dispute.

An admin may be an entrant, and so sees another person's tournament hands only after its end.
"""

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.paging import page_of
from core.chat.dispatch.routes import Routes
from core.chat.message import (
    Block,
    Bold,
    Button,
    Choice,
    Mention,
    Menu,
    Message,
    Moment,
    Note,
    Rows,
    Text,
    Usage,
)
from core.chat.text import rule_words
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Phrase, Several, Signed
from core.chat.text.declined import Declined
from core.chat.text.facts import days, labelled, quoted
from core.chat.text.game_words import GAME_WORDS
from core.chat.text.history_words import round_name, round_summary
from core.chat.text.locale import Locale
from core.chat.text.round_words import story
from core.game.games import game_of
from core.game.shuffle import fingerprint
from core.house.model.history import HISTORY_DAYS, HISTORY_ROUNDS, PastRound

routes = Routes()

_KEPT = Several(
    "The last {n} rounds are kept, for {days}.", HISTORY_ROUNDS, days=days(HISTORY_DAYS)
)
_TOURNAMENT_HANDS = Phrase(
    "Qualifiers and finals are played with a tournament's chips, not a wallet's."
)
ROUND_GONE = Phrase("That round is gone. {kept}", kept=_KEPT)


@routes.command(
    "history",
    "Your recent rounds, card by card",
    Option("person", "Whose rounds, for admins", kind="person"),
    Option("round", "The number of a round to open"),
    costly=True,
)
async def history(call: Call) -> None:
    whose = call.named_person()
    rounds = await _rounds(call, whose)
    if (typed := call.values.get("round")) is None:
        await call.reply(_listing(whose, rounds, "1", call.locale))
        return
    numbered = [past for past in rounds if past.number == read_number(typed, call.locale)]
    here = [past for past in numbered if past.channel == call.place.channel]
    if not numbered:
        raise Declined(
            "There is no round {typed} in this history. {kept}", typed=quoted(typed), kept=_KEPT
        )
    await call.reply(await _replay(call, whose, (here or numbered)[0]))


@routes.control("history", costly=True)
async def turn_page(call: Call, whose: str, page: str) -> None:
    await call.rewrite(_listing(whose, await _rounds(call, whose), page, call.locale))


@routes.control("round", costly=True)
async def open_round(call: Call, whose: str) -> None:
    chosen = [past for past in await _rounds(call, whose) if past.id == call.values.get("choice")]
    if not chosen:
        raise Declined(ROUND_GONE)
    await call.reply(await _replay(call, whose, chosen[0]))


async def running_tournaments(call: Call) -> set[str]:
    """Return the ids of the server's tournaments that have not ended."""
    return {each.id for each in await call.house.tournaments.running(call.server)}


async def _rounds(call: Call, whose: str) -> list[PastRound]:
    if whose != call.person:
        await call.check_admin()
    rounds = await call.house.past_rounds.history(call.server, whose)
    if whose != call.person and any(past.tournament for past in rounds):
        running = await running_tournaments(call)
        rounds = [past for past in rounds if past.tournament not in running]
    if not rounds:
        raise Declined(
            "There are no recent rounds of {person}. {kept}", person=Mention(whose), kept=_KEPT
        )
    return rounds


def _listing(whose: str, rounds: list[PastRound], page: str, locale: Locale) -> Message:
    shown, buttons = page_of(rounds, page, f"history:{whose}", locale)
    rows, choices = [], []
    for past in shown:
        name, net = locale.text(round_name(past)), locale.text(Signed(past.net))
        rows.append(locale.lines([name, Bold(net), Moment(past.time)]))
        choices.append(Choice(past.id, locale.text(labelled(name, net))))
    menu = Menu(f"round:{whose}", locale.text("Open a round"), choices)
    heading = locale.line("Rounds of {person}", person=Mention(whose))
    notes = [_KEPT, *[_TOURNAMENT_HANDS] * any(past.tournament for past in shown)]
    blocks: list[Block] = [Text([heading]), Rows(rows), Note(locale.lines(notes))]
    return Message(blocks, locale.text("History"), controls=[menu, buttons] if buttons else [menu])


async def _replay(call: Call, whose: str, past: PastRound) -> Message:
    record = await call.house.past_rounds.round(call.server, past)
    if record is None:
        raise Declined(ROUND_GONE)
    locale = call.locale
    rules = [
        locale.text(GAME_WORDS[record.rules.game].name),
        locale.text(rule_words.headline(record.rules)),
        *rule_words.departures(record.rules, locale),
        locale.text("other rules as by default"),
    ]
    verify = Usage(f"verify {fingerprint(record.shoe)}")
    proof = locale.line("{command} checks the shoe that dealt it.", command=verify)
    told = Text(locale.lines(story(record.log, game_of(record.rules))))
    summary = Text([locale.line(round_summary(whose, past))])
    blocks: list[Block] = [summary, told, Note([[" · ".join(rules)], proof])]
    back = Button(f"history:{whose}:1", locale.text("All rounds"))
    return Message(blocks, locale.text(round_name(past)), controls=[[back]])
