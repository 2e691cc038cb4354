"""Words and buttons for the daily and the bailout."""

from typing import Literal

from core.chat.message import Button, Moment, Usage
from core.chat.text.catalogue import Fact, Phrase, Plural
from core.chat.text.facts import chips
from core.chat.text.locale import Locale
from core.house.chips.dailies import Daily, FreeChipsStatus
from core.house.chips.free_chips import bailout_of
from core.house.model.refusals import BailoutTooSoon

CANNOT_PAY = Phrase("<b>You cannot pay the minimum bet</b> of {least}.")


def daily_paid(paid: Daily, after: FreeChipsStatus) -> list[Phrase]:
    lines: list[Phrase] = [
        Plural(
            "Here is your daily <b>{n} chip</b>. You now have {wallet}.",
            "Here are your daily <b>{n} chips</b>. You now have {wallet}.",
            paid.chips,
            wallet=after.funds,
        )
    ]
    if paid.bonus:
        bonus = Phrase("That includes a bonus of {bonus}, for a streak of {streak}.")
        lines.append(bonus.given(bonus=paid.bonus, streak=paid.streak + 1))
    return [*lines, next_daily(after)]


def bailout_paid(paid: int, after: FreeChipsStatus) -> list[Phrase]:
    here = Phrase("Here is a bailout of <b>{chips}</b>. You now have {wallet}.")
    return [here.given(chips=chips(paid), wallet=after.funds), next_daily(after)]


def next_daily(status: FreeChipsStatus) -> Phrase:
    return Phrase("Your next daily is ready {when}.", when=Moment(status.daily_at))


def claim_button(
    status: FreeChipsStatus,
    locale: Locale,
    *,
    prefix: str = "",
    style: Literal["plain", "primary"] = "primary",
) -> list[Button]:
    """Return the button for the daily or the bailout, if the person may claim either now."""
    if not status.daily_refusal:
        return [Button(f"{prefix}daily", locale.text("Claim daily"), style, "$")]
    if not status.bailout_refusal:
        return [Button(f"{prefix}bailout", locale.text("Bailout"), style, "$")]
    return []


def ways_to_chips(status: FreeChipsStatus) -> list[Phrase]:
    """Return advice on getting chips. Any advice on the daily comes first."""
    settings = status.config.settings
    if status.person.profile.is_banned_at(status.now):
        return []
    if not settings.daily_chips:
        if settings.gift_limit:
            return [Phrase("For more chips, ask an admin or a friend.")]
        return [Phrase("For more chips, ask an admin.")]
    daily = Phrase("{command} pays you {chips} right now.")
    if status.daily_refusal:
        daily = Phrase("{command} pays you {chips} {when}.", when=Moment(status.daily_at))
    due = status.daily(max(status.now, status.daily_at))
    advice = [daily.given(command=Usage("daily"), chips=chips(due.chips))]
    top_up_to = bailout_of(status.config).top_up_to
    top_up: dict[str, Fact] = {"command": Usage("bailout"), "chips": chips(top_up_to)}
    match status.bailout_refusal:
        case None:
            advice.append(Phrase("{command} tops you up to {chips} right now.", **top_up))
        case BailoutTooSoon(ready_at):
            later = Phrase("{command} tops you up to {chips} {when}.", **top_up)
            advice.append(later.given(when=Moment(ready_at)))
    return advice
