"""Past rounds. People see their own; admins see anyone's, to settle a dispute."""

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.paging import page_of
from core.chat.dispatch.routes import Routes
from core.chat.message import (
    Block,
    Bold,
    Button,
    Choice,
    Line,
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
from core.chat.text.phrases import Declined, quoted, signed
from core.chat.text.round_words import story
from core.game.shuffle import fingerprint
from core.house.tables.results import HISTORY_DAYS, HISTORY_ROUNDS, PastRound

routes = Routes()

_KEPT = f"The last {HISTORY_ROUNDS} rounds are kept, for {HISTORY_DAYS} days."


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
        await call.reply(_listing(whose, rounds, "1"))
        return
    numbered = [past for past in rounds if past.number == read_number(typed)]
    here = [past for past in numbered if past.channel == call.place.channel]
    if not numbered:
        raise Declined(f"There is no round {quoted(typed)} in this history. {_KEPT}")
    await call.reply(await _replay(call, whose, (here or numbered)[0]))


@routes.control("history", costly=True)
async def turn_page(call: Call, whose: str, page: str) -> None:
    await call.interaction.replace(_listing(whose, await _rounds(call, whose), page))


@routes.control("round", costly=True)
async def open_round(call: Call, whose: str) -> None:
    chosen = [past for past in await _rounds(call, whose) if past.id == call.values.get("choice")]
    if not chosen:
        raise Declined(f"That round is gone. {_KEPT}")
    await call.reply(await _replay(call, whose, chosen[0]))


async def _rounds(call: Call, whose: str) -> list[PastRound]:
    if whose != call.person:
        await call.check_admin()
    rounds = await call.house.past_rounds.history(call.server, whose)
    if not rounds:
        raise Declined("There are no recent rounds of ", Mention(whose), f". {_KEPT}")
    return rounds


def _listing(whose: str, rounds: list[PastRound], page: str) -> Message:
    shown, buttons = page_of(rounds, page, f"history:{whose}")
    rows: list[list[Line]] = [
        [
            [f"Round {past.number}"],
            [Bold(signed(past.net))],
            [Moment(past.time)],
        ]
        for past in shown
    ]
    choices = [Choice(past.id, f"Round {past.number}: {signed(past.net)}") for past in shown]
    menu = Menu(f"round:{whose}", "Open a round", choices)
    blocks: list[Block] = [Text([["Rounds of ", Mention(whose)]]), Rows(rows), Note([[_KEPT]])]
    return Message(blocks, "History", controls=[menu, buttons] if buttons else [menu])


async def _replay(call: Call, whose: str, past: PastRound) -> Message:
    record = await call.house.past_rounds.round(call.server, past)
    if record is None:
        raise Declined(f"That round is gone. {_KEPT}")
    intro: Line = [
        Mention(whose),
        " played in ",
        Mention(past.channel, "channel"),
        f", seat {past.seat}, ",
        Moment(past.time),
        ", and came out at ",
        Bold(signed(past.net)),
        ".",
    ]
    unusual = rule_words.departures(record.rules)
    rules = " · ".join([rule_words.headline(record.rules), *unusual, "other rules as by default"])
    proof: Line = [Usage(f"verify {fingerprint(record.shoe)}"), " checks the shoe that dealt it."]
    blocks: list[Block] = [Text([intro]), Text(story(record.log)), Note([[rules], proof])]
    back = Button(f"history:{whose}:1", "All rounds")
    return Message(blocks, f"Round {record.number}", controls=[[back]])
