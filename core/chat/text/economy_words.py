"""Warnings for an admin whose settings give players too few free chips for the minimum bet."""

from collections.abc import Iterator

from core.chat.text.catalogue import Phrase
from core.chat.text.facts import chips
from core.house.chips.free_chips import bailout_of, largest_free_claim
from core.house.model.config import Config


def shortfall_words(config: Config, min_bet: int) -> Iterator[Phrase]:
    """Yield warnings for an admin whose new or broke players could not pay `min_bet`.

    `min_bet` is the server's or a channel's. A last notice says if the bailout has been raised.
    """
    if (starting := config.settings.starting_chips) < min_bet:
        yield Phrase(
            "<b>Warning:</b> a new player starts with {chips}, and cannot pay the minimum bet of "
            "{least}. Raise starting_chips, or lower min_bet.",
            chips=chips(starting),
            least=min_bet,
        )
    if (most := largest_free_claim(config)) < min_bet:
        yield Phrase(
            "<b>Warning:</b> a broke player can claim at most {chips} at a time, and cannot pay "
            "the minimum bet of {least}. Raise daily_chips, or lower min_bet.",
            chips=chips(most),
            least=min_bet,
        )
    if (bailout := bailout_of(config)).is_raised:
        yield Phrase(
            "Since bailout_chips is below the server's minimum bet, a bailout tops up to {chips}, "
            "once a day.",
            chips=chips(bailout.top_up_to),
        )
