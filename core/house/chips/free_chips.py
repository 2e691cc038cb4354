"""What a server's settings give to someone who has no chips."""

from typing import NamedTuple

from core.house.model.calendar import DAY_SECONDS, HOUR_SECONDS
from core.house.model.config import Config


class Bailout(NamedTuple):
    """A server's terms for topping up the wallet of someone who is broke."""

    top_up_to: int
    """The balance that a bailout brings a wallet up to, or 0 if there are no bailouts."""
    wait_seconds: int
    """The least time between two bailouts of one person."""
    is_raised: bool = False
    """True if the setting `bailout_chips` is below the minimum bet, and so is overridden."""


def bailout_of(config: Config) -> Bailout:
    """Return the terms of the server's bailout.

    A bailout that could not pay for the minimum bet is raised, but never above the daily. It is
    then paid only once a day, so that it does not replace the daily. With no daily there is no
    bailout.
    """
    settings, min_bet = config.settings, config.rules.min_bet
    if not settings.daily_chips:
        return Bailout(0, HOUR_SECONDS)
    if 0 < settings.bailout_chips < (raised := min(min_bet, settings.daily_chips)):
        return Bailout(raised, DAY_SECONDS, is_raised=True)
    return Bailout(settings.bailout_chips, HOUR_SECONDS)


def largest_free_claim(config: Config) -> int:
    """Return the most chips that one daily or one bailout pays into an empty wallet."""
    return max(config.settings.daily_chips, bailout_of(config).top_up_to)
