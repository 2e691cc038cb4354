"""The daily and the bailout, and the offer of them to someone who is short."""

from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes
from core.chat.message import Button, Message, Moment, Text, Usage
from core.chat.text.catalogue import Fact, Phrase, Plural
from core.chat.text.facts import chips
from core.chat.text.locale import Locale
from core.house.chips.dailies import FreeChipsStatus
from core.house.chips.free_chips import bailout_of
from core.house.model.refusals import BailoutTooSoon

routes = Routes()


@routes.command("daily", "Claim your free chips")
@routes.control("daily")
async def daily(call: Call) -> None:
    paid, wallet = await call.house.dailies.claim(call.request)
    lines: list[Phrase] = [
        Plural(
            "Here is your daily <b>{n} chip</b>. You now have {wallet}.",
            "Here are your daily <b>{n} chips</b>. You now have {wallet}.",
            paid.chips,
            wallet=wallet,
        )
    ]
    if paid.bonus:
        bonus = Phrase("That includes a bonus of {bonus}, for a streak of {streak}.")
        lines.append(bonus.given(bonus=paid.bonus, streak=paid.streak + 1))
    await call.reply(Message([Text(call.locale.lines(lines))]))


@routes.command("bailout", "If you are broke, get back in the game")
@routes.control("bailout")
async def bailout(call: Call) -> None:
    paid, wallet = await call.house.dailies.bail_out(call.request)
    await call.say(
        "Here is a bailout of <b>{chips}</b>. You now have {wallet}.",
        chips=chips(paid),
        wallet=wallet,
    )


def ways_to_chips(status: FreeChipsStatus, locale: Locale) -> tuple[list[Phrase], list[Button]]:
    """Return advice and buttons for getting chips. Any advice on the daily comes first."""
    settings = status.config.settings
    if status.person.profile.is_banned_at(status.now):
        return [], []
    if not settings.daily_chips:
        if settings.gift_limit:
            return [Phrase("For more chips, ask an admin or a friend.")], []
        return [Phrase("For more chips, ask an admin.")], []
    daily = Phrase("{command} pays you {chips} right now.")
    if status.daily_refusal:
        daily = Phrase("{command} pays you {chips} {when}.", when=Moment(status.daily_at))
    due = status.daily(max(status.now, status.daily_at))
    advice = [daily.given(command=Usage("daily"), chips=chips(due.chips))]
    if not status.daily_refusal:
        return advice, [Button("daily", locale.text("Claim daily"), "primary")]
    top_up_to = bailout_of(status.config).top_up_to
    top_up: dict[str, Fact] = {"command": Usage("bailout"), "chips": chips(top_up_to)}
    match status.bailout_refusal:
        case None:
            advice.append(Phrase("{command} tops you up to {chips} right now.", **top_up))
            return advice, [Button("bailout", locale.text("Bailout"), "primary")]
        case BailoutTooSoon(ready_at):
            later = Phrase("{command} tops you up to {chips} {when}.", **top_up)
            advice.append(later.given(when=Moment(ready_at)))
    return advice, []
