"""Uploads the card faces as the application's own emojis, unless Discord has them already."""

import asyncio
import base64
import logging

from adapters.backoff import Backoff
from adapters.discord.api import Api
from core.chat.platform import Undelivered
from core.game.cards import PACK

log = logging.getLogger(__name__)

RETRY_SECONDS = 60.0
_LONGEST_RETRY_SECONDS = 3600.0

_RANK_NAMES = {"A": "ace", "T": "10", "J": "jack", "Q": "queen", "K": "king"}
_SUIT_NAMES = {"S": "spades", "H": "hearts", "D": "diamonds", "C": "clubs"}
# A screen reader speaks an emoji's name.
NAMES: dict[str | None, str] = {None: "face_down_card"} | {
    code: f"{_RANK_NAMES.get(card.rank, card.rank)}_of_{_SUIT_NAMES[card.suit]}"
    for code, card in PACK.items()
}


async def install_faces(api: Api, faces: dict[str | None, str]) -> None:
    """Upload the missing card emojis, retrying until all exist, then put them in `faces`.

    Until then `faces` is left alone, so all cards are shown as text.
    """
    backoff = Backoff(RETRY_SECONDS, _LONGEST_RETRY_SECONDS)
    while True:
        try:
            ids = await _upload_missing(api, backoff)
        except Undelivered as error:  # Also when another process has just taken the name.
            log.warning("The card faces are not uploaded yet", extra={"error": str(error)})
            await backoff.wait()
        else:
            faces.update({code: f"<:{name}:{ids[name]}>" for code, name in NAMES.items()})
            return


async def _upload_missing(api: Api, backoff: Backoff) -> dict[str, str]:
    listed = await api.as_bot(api.application_route("GET", "emojis"))
    ids = {emoji["name"]: emoji["id"] for emoji in listed["items"]}
    for code, name in NAMES.items():
        if name not in ids:
            body = {"name": name, "image": await asyncio.to_thread(_data_uri, code)}
            ids[name] = (await api.as_bot(api.application_route("POST", "emojis"), body))["id"]
            backoff.failures = 0  # A rate limit may let only a few through at a time.
    return ids


def _data_uri(code: str | None) -> str:
    from adapters.discord.card_art import paint  # Pillow is needed on the first start only.

    png = paint(PACK[code] if code else None)
    return "data:image/png;base64," + base64.b64encode(png).decode()
