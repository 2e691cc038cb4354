import io

from PIL import Image

from adapters.discord import emojis
from adapters.discord.card_art import paint
from core.chat.message import Cards
from core.game.cards import PACK, parse_cards
from tests.adapters.messages import say
from tests.fakes.client import until


def test_the_53_pictures_differ_and_are_128_pixels_square():
    pictures = {paint(card) for card in [*PACK.values(), None]}
    assert len(pictures) == 53
    assert {Image.open(io.BytesIO(picture)).size for picture in pictures} == {(128, 128)}


async def test_the_upload_never_gives_up(offline, monkeypatch):
    del offline.fake.emojis["face_down_card"]
    monkeypatch.setattr(emojis, "RETRY_SECONDS", 0)
    offline.fake.faults.plan("error", "upload_emoji", times=12)
    await offline.start()
    await until(lambda: len(offline.fake.emojis) == 53)
    assert offline.fake.requests["upload_emoji"] == 13


async def test_cards_are_text_until_the_missing_faces_are_uploaded(offline, monkeypatch):
    async def written():
        shown = await offline.post(say(Cards(parse_cards("AS TD"))))
        assert shown.text == "A♠ 10♦"
        return fake.find_message(shown.id).markdown

    fake = offline.fake
    del fake.emojis["10_of_diamonds"], fake.emojis["face_down_card"]
    monkeypatch.setattr(emojis, "RETRY_SECONDS", 0.3)
    fake.faults.plan("error", "upload_emoji")
    await offline.start()
    assert await written() == "`A♠` `10♦`"
    await until(lambda: len(fake.emojis) == 53)
    await offline.client.type("p1", "table")
    assert f"<:10_of_diamonds:{fake.emojis['10_of_diamonds']}>" in await written()
    assert fake.requests["upload_emoji"] == 3
