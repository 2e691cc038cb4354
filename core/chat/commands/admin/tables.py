"""The admins' commands `kick`, `close`, `pit`, `log` and `help`."""

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.paging import page_of
from core.chat.dispatch.routes import Routes
from core.chat.message import Button, Mention, Message, Note, Rows, Text, Usage
from core.chat.rules.log_entries import log_entry
from core.chat.text.catalogue import Fact, Phrase, Several, Signed
from core.chat.text.declined import Declined
from core.chat.text.facts import rounds
from core.game.refusals import NotSeated
from core.house.model.admin_log import LOG_ENTRIES
from core.odds.pit import MIN_ROUNDS, Assessment

routes = Routes(is_admin=True)

_PIT_ROWS = 15
_VERDICTS = {
    "counting": Phrase("<b>seems to be counting</b>"),
    "not counting": Phrase("<b>no sign of counting</b>"),
    "too few": Phrase("<b>too few to say</b>"),
}
_GUIDE = {
    "setup": Phrase("Start with {command}: five choices on one screen."),
    "overview": Phrase("{command} shows who plays, where chips come from, and what is next."),
    "lobby": Phrase("{command} posts a message to pin, with buttons to play."),
    "rules": Phrase("{command} opens the rules editor."),
    "set decks 2": Phrase("{command} changes one rule; end it with channel for this channel only."),
    "preset": Phrase(
        "{command} offers well-known tables, and Spanish 21, Double Exposure and Pontoon."
    ),
    "export": Phrase("{command} gives the rules as a file, and import reads one."),
    "settings": Phrase(
        "{command} has the language, chips, dailies, the time zone, gifts, seasons, the puzzle's "
        "recap, channels and managers."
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
    "tournament open": Phrase(
        "{command} takes entries here, once or as a series; start and cancel do as they say."
    ),
    "shop add": Phrase("{command} lists a title or a role for sale, and shop remove takes it off."),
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
            "Nobody has played classic blackjack at a channel's table yet. The pit does not watch "
            "solo play, tournaments or other games."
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
    entries = [log_entry(act, locale) for act in shown]
    listing = Text(locale.lines(entries or [Phrase("No admin has changed anything yet.")]))
    note = Note([locale.line(Several("The newest {n} entries are kept.", LOG_ENTRIES))])
    return Message(
        [listing, note],
        locale.text("Admin log"),
        controls=[buttons] if buttons else [],
        identifies_people=True,
    )
