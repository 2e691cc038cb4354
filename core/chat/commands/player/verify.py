"""The proof that a shoe was fair."""

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.files.shoe_file import dump_record, verdict
from core.chat.message import (
    Attachment,
    Block,
    Bold,
    Choice,
    Code,
    Line,
    Menu,
    Message,
    Note,
    Text,
    Usage,
)
from core.chat.text.amounts import read_number
from core.chat.text.phrases import Declined, count, quoted
from core.game.records import RetiredShoe
from core.game.replay import first_difference
from core.game.shuffle import fingerprint, short_hash
from core.game.view import Commitments
from core.house.tables.results import HISTORY_DAYS

routes = Routes()

_SHORTEST_NAME = 6
_SCHEME = Text(
    [
        [
            "Before you bet, the dealer picks a shoe's secret seed and shows its fingerprint. "
            "The shuffle mixes that seed with the bets that open the shoe, and any phrases of "
            "their players. When the shoe retires its seed is shown, and anyone can shuffle "
            "again and compare every card."
        ]
    ]
)


@routes.command(
    "verify",
    "Check that a shoe was fair, and get its record",
    Option("shoe", "Its fingerprint or number; by default, the last one retired here"),
    costly=True,
)
async def verify(call: Call) -> None:
    await _verify(call, call.values.get("shoe", "").casefold())


@routes.control("verify", costly=True)
async def verify_choice(call: Call) -> None:
    await _verify(call, call.values.get("choice", ""))


async def _verify(call: Call, wanted: str) -> None:
    table = await call.table()
    live = table.view.commitments if table else None
    recent = await call.house.past_rounds.recent_shoes(call.ref)
    blocks: list[Block] = [_SCHEME]
    attachment = None
    if not (live and _names_live_shoe(wanted, live)):
        if shoe := await _find(call, wanted, recent):
            checked, attachment = await _check(call, shoe)
            blocks += checked
        elif wanted:
            raise Declined(
                f"No retired shoe is called {quoted(wanted)}. A live shoe's seed is shown when it "
                f"retires, and records are kept for {HISTORY_DAYS} days."
            )
    if live:
        blocks.append(_live_shoe(live))
    elif attachment is None:
        blocks.append(Text([["No shoe has been dealt here yet. ", Usage("join"), " starts one."]]))
    choices = [
        Choice(fingerprint(s.commitment), f"Shoe {s.number} · {fingerprint(s.commitment)}")
        for s in recent
    ]
    menus = [Menu("verify", "Check another shoe", choices)] if len(choices) > 1 else []
    await call.reply(Message(blocks, "Fair shuffles", controls=menus, attachment=attachment))


def _names_live_shoe(wanted: str, live: Commitments) -> bool:
    names = fingerprint(live.current), fingerprint(live.following), str(live.number)
    return fingerprint(wanted) in names


async def _find(call: Call, wanted: str, recent: list[RetiredShoe]) -> RetiredShoe | None:
    for shoe in recent:
        is_named = len(wanted) >= _SHORTEST_NAME and shoe.commitment.startswith(wanted)
        if not wanted or is_named or shoe.number == read_number(wanted):
            return shoe
    return await call.house.past_rounds.shoe(call.server, fingerprint(wanted)) if wanted else None


async def _check(call: Call, shoe: RetiredShoe) -> tuple[list[Block], Attachment | None]:
    facts: list[Line] = [
        ["Commitment ", Code(shoe.commitment)],
        ["Seed ", Code(shoe.seed)],
        _contribution(shoe.contribution),
    ]
    heading = f"Shoe {shoe.number}, retired after {count(shoe.rounds, 'round')}"
    record = await call.house.past_rounds.shoe_record(call.server, shoe)
    if record is None:
        return [Text([["Its rounds are too old to be kept."], *facts], heading)], None
    difference = await call.house.worker.run(lambda: first_difference(record))
    name = f"shoe-{fingerprint(shoe.commitment)}.json"
    result: Line = [Bold("Failed. " if difference else "Fair. "), verdict(record, difference)]
    offline: Line = ["To check it yourself, run ", Code(f"upcard verify {name}"), "."]
    attachment = Attachment(name, dump_record(record), "The shoe's record")
    return [Text([result, *facts], heading), Note([offline])], attachment


def _contribution(contribution: str) -> Line:
    return [f"Contribution ({short_hash(contribution)}) ", Code(contribution)]


def _live_shoe(live: Commitments) -> Text:
    lines: list[Line] = [["Commitment ", Code(live.current)]]
    if live.contribution is not None:
        lines.append(_contribution(live.contribution))
    lines += [
        ["Its seed is shown when it retires: at the cut card, a change of shoe, or closing time."],
        [f"Shoe {live.number + 1}'s commitment ", Code(live.following)],
    ]
    return Text(lines, f"Shoe {live.number}, " + ("in play" if live.contribution else "up next"))
