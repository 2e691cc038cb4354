"""The admins' commands `kick`, `close`, `pit`, `log` and `help`."""

from typing import Any

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.paging import page_of
from core.chat.dispatch.routes import Routes
from core.chat.message import Bold, Button, Mention, Message, Moment, Note, Rows, Text, Usage
from core.chat.rules.presets import PRESETS
from core.chat.text.catalogue import Fact, Listed, Phrase, Several, Signed, Term
from core.chat.text.declined import Declined
from core.chat.text.facts import ban_end_words, labelled, rounds, spelled
from core.chat.text.locale import Locale
from core.chat.text.stored_words import ADMIN_ACTS, LOGGED_FIGURES, IdKind, named
from core.chat.text.typed_text import isolated
from core.game.refusals import NotSeated
from core.house.model.admin_log import LOG_ENTRIES, AdminAct
from core.odds.pit import MIN_ROUNDS, Assessment

routes = Routes(is_admin=True)

_PIT_ROWS = 15
_VERDICTS = {
    "counting": Phrase("<b>seems to be counting</b>"),
    "not counting": Phrase("<b>no sign of counting</b>"),
    "too few": Phrase("<b>too few to say</b>"),
}
_NO_OLD_VALUES = "tournament open", "chips import"
"""The acts whose logged figures replace nothing."""
_LISTS_OF_IDS: dict[str, IdKind] = {
    "managers": "person",
    "manager_roles": "role",
    "channels": "channel",
    "overrides": "channel",
}
_GUIDE = {
    "setup": Phrase("Start with {command}: five choices on one screen."),
    "lobby": Phrase("{command} posts a message to pin, with buttons to play."),
    "rules": Phrase("{command} opens the rules editor."),
    "set decks 2": Phrase("{command} changes one rule; end it with channel for this channel only."),
    "preset": Phrase(
        "{command} offers well-known tables, and Spanish 21, Double Exposure and Pontoon."
    ),
    "export": Phrase("{command} gives the rules as a file, and import reads one."),
    "settings": Phrase(
        "{command} has the language, chips, dailies, the time zone, gifts, channels and managers."
    ),
    "chips grant": Phrase(
        "{command} corrects a wallet, as do take and set; reset starts everyone over."
    ),
    "chips import": Phrase("{command} sets wallets from a file, and chips export writes one."),
    "ledger": Phrase("{command} shows a person's chip movements."),
    "kick": Phrase("{command} unseats a person, and close ends the table."),
    "ban": Phrase(
        "{command} bars a person for a time or for good; unban lets them back, and bans lists them."
    ),
    "tournament open": Phrase("{command} takes entries here; start and cancel do as they say."),
    "season end": Phrase("{command} crowns the season's champions, and starts the next."),
    "pit": Phrase("{command} tells who seems to be counting cards."),
    "log": Phrase("{command} lists what admins have done."),
}


@routes.command(
    "kick",
    "Unseat someone. A dealt hand stands; an undealt bet goes back",
    Option("person", "Who", required=True, kind="person"),
)
async def kick(call: Call) -> None:
    whom = call.named_person()
    try:
        await call.house.moderation.kick(call.request, whom)
    except NotSeated:
        raise Declined("{person} has no seat here.", person=Mention(whom)) from None
    await call.say(
        "{person} has lost their seat. Any dealt hand stands, and is paid.", person=Mention(whom)
    )


@routes.command("close", "Close this table. Dealt hands stand; undealt bets go back")
async def close(call: Call) -> None:
    if (await call.house.moderation.close(call.request)).heat:
        await call.say("The final is stopped, so the tournament is cancelled. Any buy-ins go back.")
    else:
        await call.say("The table is closed. Dealt hands were settled, and other bets returned.")


@routes.command("pit", "Who seems to be counting cards", costly=True)
async def pit(call: Call) -> None:
    watched = await call.house.coach.watch_list(call.server)
    if not watched:
        raise Declined(
            "Nobody has played yet at a table of classic blackjack, the only game that the pit "
            "watches, so there are too few rounds to say."
        )
    order = list(_VERDICTS)
    ranked = sorted(
        watched.items(), key=lambda item: (order.index(item[1].verdict), -item[1].rounds)
    )
    locale = call.locale
    rows = [locale.lines(_pit_row(person, seen)) for person, seen in ranked[:_PIT_ROWS]]
    note = Several(
        "A counter's bets rise with the true count. Telling that from chance takes "
        "{n} rounds, and only those of classic blackjack count. "
        "This only informs: counting breaks no rule.",
        MIN_ROUNDS,
    )
    await call.reply(Message([Rows(rows), Note([locale.line(note)])], locale.text("The pit boss")))


@routes.command("log", "What admins have done", Option("page", "Its number"), costly=True)
async def admin_log(call: Call) -> None:
    await call.reply(await _log_page(call, call.values.get("page", "1")))


@routes.control("log", costly=True)
async def turn_page(call: Call, page: str) -> None:
    await call.rewrite(await _log_page(call, page))


@routes.command("help", "What admins can do")
async def show_help(call: Call) -> None:
    guide = [what.given(command=Usage(command, admin=True)) for command, what in _GUIDE.items()]
    locale = call.locale
    setup = Button("setup", locale.text("Set up"), "primary")
    await call.reply(
        Message([Text(locale.lines(guide))], locale.text("Running the house"), controls=[[setup]])
    )


def _pit_row(person: str, seen: Assessment) -> list[Fact]:
    correlation: Fact = []
    if seen.verdict != "too few" and seen.correlation is not None:
        correlation = Phrase("correlation {figure}", figure=Signed(seen.correlation, 2))
    return [Mention(person), _VERDICTS[seen.verdict], rounds(seen.rounds), correlation]


async def _log_page(call: Call, page: str) -> Message:
    acts, locale = await call.house.moderation.log(call.server), call.locale
    shown, buttons = page_of(acts, page, "log", locale)
    entries = [_log_entry(act, locale) for act in shown]
    listing = Text(locale.lines(entries or [Phrase("No admin has changed anything yet.")]))
    note = Note([locale.line(Several("The newest {n} entries are kept.", LOG_ENTRIES))])
    return Message(
        [listing, note],
        locale.text("Admin log"),
        controls=[buttons] if buttons else [],
        identifies_people=True,
    )


def _log_entry(act: AdminAct, locale: Locale) -> Fact:
    who_and_when = [named(act.admin), " ", Moment(act.time)]
    entry: list[Fact] = [labelled(who_and_when, Bold(locale.text(_act_words(act.act))))]
    if act.about:
        entry += [" ", Mention(act.about)]
    if act.channel:
        entry += [" ", Phrase("in {channel}", channel=Mention(act.channel, "channel"))]
    for name, (old, new) in act.changed.items():
        was, now = _logged_value(name, old, locale), _logged_value(name, new, locale)
        change = [now] if act.act in _NO_OLD_VALUES else [was, " → ", now]
        entry += [" · ", LOGGED_FIGURES[name], " ", *change]
    if act.until:
        entry += [" · ", ban_end_words(act.until)]
    return [*entry, f" ({note})"] if (note := isolated(act.note)) else entry


def _act_words(act: str) -> Fact:
    match act.split():
        case ["preset", name] if name in PRESETS:
            return Term("admin log", "preset {name}", name=PRESETS[name][0])
    return ADMIN_ACTS[act]


def _logged_value(name: str, value: Any, locale: Locale) -> Fact:
    if value and (kind := _LISTS_OF_IDS.get(name)):
        return Listed([named(each, kind) for each in value])
    return spelled(value, locale)
