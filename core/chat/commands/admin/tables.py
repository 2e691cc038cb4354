"""Keeping order: at the tables, and among the admins."""

from typing import Any, Literal

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.paging import page_of
from core.chat.dispatch.routes import Routes
from core.chat.message import (
    Bold,
    Line,
    Mention,
    Message,
    Moment,
    Note,
    Rows,
    Span,
    Text,
    Usage,
    joined,
)
from core.chat.text.phrases import Declined, count, signed, spelled
from core.game.refusals import NotSeated
from core.house.store.changes import LOG_ENTRIES, AdminAct
from core.odds.pit import MIN_ROUNDS

routes = Routes(is_admin=True)

_PIT_ROWS = 15
_VERDICTS = {
    "counting": "seems to be counting",
    "not counting": "no sign of counting",
    "too few": "too few to say",
}
_Kind = Literal["person", "role", "channel"]
_LISTS_OF_IDS: dict[str, _Kind] = {
    "managers": "person",
    "manager_roles": "role",
    "channels": "channel",
    "overrides": "channel",
}
_GUIDE = {
    "rules": "opens the rules editor",
    "set decks 2": "changes one rule; end it with channel for this channel only",
    "preset": "offers well-known tables",
    "export": "gives the rules as a file, and import reads one",
    "settings": "has starting chips, dailies, gifts, channels and managers",
    "chips grant": "corrects a wallet, as do take and set; reset starts everyone over",
    "ledger": "shows a person's chip movements",
    "kick": "unseats a person, and close ends the table",
    "pit": "tells who seems to be counting cards",
    "log": "lists what admins have done",
}


@routes.command(
    "kick",
    "Unseat someone. A dealt hand stands; an undealt bet goes back",
    Option("person", "Who", required=True, kind="person"),
)
async def kick(call: Call) -> None:
    whom = call.named_person()
    try:
        await call.house.moderation.kick(call.request, whom, call.painter)
    except NotSeated:
        raise Declined(Mention(whom), " has no seat here.") from None
    await call.say(Mention(whom), " has lost their seat. Any dealt hand stands, and is paid.")


@routes.command("close", "Close this table. Dealt hands stand; undealt bets go back")
async def close(call: Call) -> None:
    await call.house.moderation.close(call.request, call.painter)
    await call.say("The table is closed. Dealt hands were settled, and other bets returned.")


@routes.command("pit", "Who seems to be counting cards", costly=True)
async def pit(call: Call) -> None:
    watched = await call.house.coach.watch_list(call.server)
    if not watched:
        raise Declined("Nobody has played yet, so there are too few rounds to say.")
    order = list(_VERDICTS)
    ranked = sorted(
        watched.items(), key=lambda item: (order.index(item[1].verdict), -item[1].rounds)
    )
    rows: list[list[Line]] = [
        [
            [Mention(person)],
            [Bold(_VERDICTS[seen.verdict])],
            [count(seen.rounds, "round")],
            []
            if seen.verdict == "too few" or seen.correlation is None
            else [f"correlation {signed(seen.correlation, 2)}"],
        ]
        for person, seen in ranked[:_PIT_ROWS]
    ]
    note = (
        "A counter's bets rise with the true count. Telling that from chance takes "
        f"{MIN_ROUNDS} rounds. This only informs: counting breaks no rule."
    )
    await call.reply(Message([Rows(rows), Note([[note]])], "The pit boss"))


@routes.command("log", "What admins have done", Option("page", "Its number"), costly=True)
async def admin_log(call: Call) -> None:
    await call.reply(await _log_page(call, call.values.get("page", "1")))


@routes.control("log", costly=True)
async def turn_page(call: Call, page: str) -> None:
    await call.interaction.replace(await _log_page(call, page))


@routes.command("help", "What admins can do")
async def show_help(call: Call) -> None:
    lines: list[Line] = [
        [Usage(command, admin=True), f" {what}."] for command, what in _GUIDE.items()
    ]
    await call.reply(Message([Text(lines)], "Running the house"))


async def _log_page(call: Call, page: str) -> Message:
    acts = await call.house.moderation.log(call.server)
    shown, buttons = page_of(acts, page, "log")
    lines = [_log_line(act) for act in shown] or [["No admin has changed anything yet."]]
    note = Note([[f"The newest {LOG_ENTRIES:,} entries are kept."]])
    return Message([Text(lines), note], "Admin log", controls=[buttons] if buttons else [])


def _log_line(act: AdminAct) -> Line:
    line: list[Span] = [_named(act.admin), " ", Moment(act.time), ": ", Bold(act.act)]
    if act.about:
        line += [" ", Mention(act.about)]
    if act.channel:
        line += [" in ", Mention(act.channel, "channel")]
    for name, (old, new) in act.changed.items():
        line += [f" · {name} ", *_logged_value(name, old), " → ", *_logged_value(name, new)]
    return [*line, f" ({act.note})"] if act.note else line


def _logged_value(name: str, value: Any) -> Line:
    if value and (kind := _LISTS_OF_IDS.get(name)):
        return joined([_named(each, kind) for each in value])
    return [spelled(value)]


def _named(name: str, kind: _Kind = "person") -> Span:
    return Mention(name, kind) if name else "(forgotten)"
