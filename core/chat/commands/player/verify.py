"""Checking a shoe against its fingerprint."""

from core.chat.command import Option
from core.chat.commands.flows.private import own_tables
from core.chat.commands.flows.solo import SoloTable
from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.files.shoe_file import dump_record, limits_of_proof, verdict
from core.chat.message import Attachment, Block, Choice, Code, Menu, Message, Note, Text, Usage
from core.chat.text.amounts import read_number
from core.chat.text.catalogue import Fact, Phrase, Plural
from core.chat.text.declined import Declined
from core.chat.text.facts import days, quoted
from core.chat.text.locale import Locale
from core.game.records import RetiredShoe
from core.game.replay import first_difference
from core.game.shuffle import fingerprint, short_hash
from core.game.view import Commitments
from core.house.model.history import HISTORY_DAYS
from core.house.model.place import TableRef

routes = Routes()

_SHORTEST_NAME = 6
_SCHEME = Phrase(
    "The dealer picks a shoe's secret seed, and shows its fingerprint while bets are open. "
    "The shuffle mixes that seed with the bets that open the shoe, and any phrases of "
    "their players. When the shoe retires its seed is shown, and anyone can shuffle "
    "again and compare every card."
)
_FINGERPRINT = Phrase("Full fingerprint {hash}")
_SHORTENED = Phrase("A table shows the start of the full fingerprint.")


@routes.command(
    "verify",
    "Check a shoe against its fingerprint, and get its record",
    Option("shoe", "Its fingerprint or number, or solo; by default, the last one where you played"),
    costly=True,
)
async def verify(call: Call) -> None:
    await _verify(call, call.values.get("shoe", "").casefold() or await _qualifier_shoe(call))


@routes.control("verify", costly=True)
async def verify_choice(call: Call) -> None:
    await _verify(call, call.values.get("choice", ""))


async def _qualifier_shoe(call: Call) -> str:
    """Return the fingerprint of the shoe of the caller's last round if in a qualifier, or ""."""
    past_rounds = call.house.past_rounds
    last = next(iter(await past_rounds.history(call.server, call.person)), None)
    if not (last and last.tournament) or last.channel:
        return ""
    record = await past_rounds.round(call.server, last)
    return fingerprint(record.shoe) if record else ""


async def _verify(call: Call, wanted: str) -> None:
    ref, locale = await _table_meant(call, wanted), call.locale
    table, wanted = await call.house.tables.look(ref), wanted.removeprefix("solo").strip()
    live = table.view.commitments if table else None
    recent = await call.house.past_rounds.recent_shoes(ref)
    is_live = live and _names_live_shoe(wanted, live)
    attachment = None
    if not is_live and (shoe := await _find(call, wanted, recent)):
        blocks, attachment = await _check(call, shoe)
    elif wanted and not is_live:
        raise Declined(
            "No retired shoe is called {typed}. A live shoe's seed is shown when it "
            "retires, and records are kept for {days}.",
            typed=quoted(wanted),
            days=days(HISTORY_DAYS),
        )
    else:
        blocks = [Text([locale.line(_nothing_to_check(live))])]
    if live:
        blocks.append(_live_shoe(live, locale, is_solo=ref.is_private))
    blocks.append(Note([locale.line([_SCHEME, " ", _SHORTENED])]))
    choices = [_choice(shoe, locale) for shoe in recent]
    menus = [Menu("verify", locale.text("Check another shoe"), choices)] if len(choices) > 1 else []
    title = locale.text(
        Phrase("Checking a solo shuffle") if ref.is_private else Phrase("Checking a shuffle")
    )
    await call.reply(Message(blocks, title, controls=menus, attachment=attachment))


def _nothing_to_check(live: Commitments | None) -> Phrase:
    if live:
        return Phrase("<b>Nothing to check yet.</b> A shoe can be checked once it has retired.")
    return Phrase("No shoe has been dealt here yet. {command} starts one.", command=Usage("join"))


async def _table_meant(call: Call, wanted: str) -> TableRef:
    """Return the table whose shoes to check: a personal table, or the channel's.

    That is the table which `wanted` names, as "solo" or by its live shoe, or else the table at
    which the person played last.
    """
    solo_table = SoloTable(call)
    if wanted.startswith("solo"):
        return solo_table.ref
    own = [table for each in own_tables(call) if (table := await each.look())]
    shared = await call.table()
    for table in shared, *own:
        if (
            table
            and len(wanted) > _SHORTEST_NAME
            and _names_live_shoe(wanted, table.view.commitments)
        ):
            return table.ref
    history = await call.house.past_rounds.history(call.server, call.person)
    last_played = history[0].time if history else 0
    if shared and shared.heat and shared.view.active_at >= last_played:
        return call.ref  # The caller may be watching the final, or be in its first hand.
    is_private = history[0].is_solo if history else own and not shared
    if not is_private:
        return call.ref
    return max(own, key=lambda table: table.view.active_at).ref if own else solo_table.ref


def _choice(shoe: RetiredShoe, locale: Locale) -> Choice:
    name = fingerprint(shoe.commitment)
    return Choice(name, locale.text("Shoe {number} · {shoe}", number=str(shoe.number), shoe=name))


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
    """Return a retired shoe's verdict and then its details, and the file of its record."""
    locale = call.locale
    facts = [
        _FINGERPRINT.given(hash=Code(shoe.commitment)),
        Phrase("Seed {seed}", seed=Code(shoe.seed)),
        _contribution(shoe.contribution),
    ]
    heading = locale.text(
        Plural(
            "Shoe {number}, retired after {n} round",
            "Shoe {number}, retired after {n} rounds",
            shoe.rounds,
            number=str(shoe.number),
        )
    )
    details = Text(locale.lines(facts), heading)
    record = await call.house.past_rounds.shoe_record(call.server, shoe)
    if record is None:
        too_old = Phrase("<b>Not checked.</b> This shoe's rounds are too old to be kept.")
        return [Text([locale.line(too_old)]), details], None
    difference = await call.house.worker.run(lambda: first_difference(record))
    name = f"shoe-{fingerprint(shoe.commitment)}.json"
    found = verdict(record, difference, locale)
    result: list[Fact] = (
        [["✗ ", Phrase("<b>Failed.</b> {verdict}", verdict=found)]]
        if difference
        else [["✓ ", Phrase("<b>Passed.</b> {verdict}", verdict=found)], *limits_of_proof(shoe)]
    )
    offline = Phrase("To check it yourself, run {command}.", command=Code(f"upcard verify {name}"))
    attachment = Attachment(name, dump_record(record), locale.text("The shoe's record"))
    return [Text(locale.lines([*result, offline])), details], attachment


def _contribution(contribution: str) -> Phrase:
    return Phrase(
        "Contribution ({hash}) {bets}", hash=short_hash(contribution), bets=Code(contribution)
    )


def _live_shoe(live: Commitments, locale: Locale, *, is_solo: bool) -> Text:
    facts = [_FINGERPRINT.given(hash=Code(live.current))]
    if live.contribution is not None:
        facts.append(_contribution(live.contribution))
    following = str(live.number + 1)
    facts += [
        Phrase("Its seed is shown when its one round is over.")
        if is_solo
        else Phrase(
            "Its seed is shown when it retires: at the cut card, a change of shoe, or closing time."
        ),
        Phrase(
            "Shoe {number}'s full fingerprint {hash}", number=following, hash=Code(live.following)
        ),
    ]
    heading = (
        Phrase("Shoe {number}, in play") if live.contribution else Phrase("Shoe {number}, up next")
    )
    return Text(locale.lines(facts), locale.text(heading.given(number=str(live.number))))
