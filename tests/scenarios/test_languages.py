"""Who reads which language."""

import asyncio
import re
from textwrap import wrap

import pytest

from adapters.slack import locales
from core.chat.text.languages import LOCALES
from core.house.house import House
from core.house.model.place import Place
from core.house.store.request import Request
from tests.fakes.client import until
from tests.fakes.slack.faults import Fault
from tests.scenarios.conftest import on_discord, on_slack, platforms_only
from tests.scenarios.steps import fake_of
from tests.scenarios.tournaments import WIN, begin

NBSP = "\N{NO-BREAK SPACE}"


@pytest.fixture
def speak(chat):
    return fake_of(chat).locales.update


@platforms_only
async def test_replies_follow_the_person_and_a_table_its_opener(chat, cards, speak, wait):
    speak(p1="de", p2="es-419", p3="ja")
    cards.stack("TS 9H 7D  9S 9C TC")
    await chat.type("p1", "join")
    await chat.type("p2", "join 100")
    await chat.press("p1", "100 setzen")
    assert "Le toca a @p1" in (await chat.press("p2", "Halten")).text
    assert "You have 1,000 chips" in (await chat.type("p3", "balance")).text
    await wait(16)
    assert "Tisch" in chat.messages()[-1].text
    assert chat.messages()[-1].pinged == {"p1"}

    await chat.type("you", "admin close")
    await chat.type("p2", "join")
    assert "Apostar 100" in chat.table().buttons


@platforms_only
async def test_a_set_language_decides_everything_at_once(chat, speak):
    speak(p1="de", you="es-LA")
    await chat.type("p1", "join")
    panel = (await chat.type("you", "admin settings")).last
    assert "Langue: fr" in (await chat.click("you", panel, "Français")).text.replace(NBSP, "")
    assert "Miser 100" in chat.table().buttons
    assert "jetons" in (await chat.type("p1", "balance")).text
    assert "Miser 100" in (await chat.press("p1", "Solo")).last.buttons

    await chat.type("you", "admin settings language auto")
    assert "100 setzen" in chat.table().buttons


@platforms_only
async def test_a_click_speaks_the_language_that_another_process_has_set(chat, house, clock):
    await chat.type("p1", "join")
    solo = (await chat.type("p1", "solo")).last
    board = (await chat.type("p1", "leaderboard")).last
    (audited,) = await house.audit.run()

    async def set_elsewhere(code):
        request = Request(code, Place(audited.server, "lobby"))
        await House(house.store, clock).config.change_settings(request, {"language": code})

    await set_elsewhere("ru")
    assert "раунд" in (await chat.click("p1", solo, "Bet 100")).text
    await set_elsewhere("de")
    await chat.click("p1", board, "Share")
    assert "Die Reichsten" in chat.messages()[-1].text


@platforms_only
async def test_news_after_a_refused_click_speaks_the_servers_language(chat, house, cards, clock):
    cards.stack("2S TD 3H KC")
    await chat.type("you", "admin settings min_account_days 0")
    await chat.type("p2", "daily")
    await chat.type("p1", "bet 100")
    await chat.type("p1", "give @p2 5")
    (audited,) = await house.audit.run()
    request = Request("de", Place(audited.server, "lobby"))
    await House(house.store, clock).config.change_settings(request, {"language": "de"})
    assert "geschenkt" in (await chat.press("p2", "Hit")).text


@pytest.mark.parametrize("typed", ["PT-br", "pt", " pt_BR", "Portuguese", "português"])
@on_slack
async def test_a_language_is_named_as_people_type_it(chat, typed):
    assert "Idioma: pt-BR" in (await chat.type("you", f"admin settings language {typed}")).text


async def test_an_unknown_language_is_refused_with_those_that_there_are(chat):
    answer = await chat.type("you", "admin settings language klingon")
    assert "auto, en, de, es, fr, pt-BR or ru" in answer.text


@on_discord
async def test_a_community_servers_locale_decides_only_in_public(chat, speak):
    speak(p1="de")
    chat.fake.communities["home"] = "pt-BR"
    await chat.type("p1", "join")
    assert "Apostar 100" in chat.table().buttons
    board = (await chat.type("p1", "leaderboard")).last
    assert "Die Reichsten" in board.text
    await chat.click("p1", board, "Posten")
    assert "Mais ricos" in chat.messages()[-1].text
    assert "Reichsten" not in chat.messages()[-1].text


@platforms_only
async def test_a_tournament_and_its_final_speak_their_openers_language(chat, cards, speak, wait):
    speak(you="de")
    cards.stack(WIN)
    await begin(chat, "p1", "p2")
    await wait(0)
    assert "Blackjack-Turnier" in chat.messages()[0].text
    assert "100 setzen" in chat.table().buttons


@pytest.mark.parametrize(
    ("code", "amount"), [("de", "10.500"), ("fr", "10\u202f500"), ("ru", f"10{NBSP}500 фишек")]
)
async def test_an_amount_is_read_back_wherever_it_is_typed(chat, cards, code, amount):
    cards.stack(WIN)
    printed = LOCALES[code].text(10_500)
    await chat.type("you", f"admin settings language {code}")
    assert printed in (await chat.type("you", f"admin set max_bet {printed}")).text
    assert printed in (await chat.type("you", f"admin settings gift_limit {amount}")).text
    assert (
        printed in (await chat.type("you", f"admin chips set @p1 {printed} ab 1.000 fichas")).text
    )
    assert "(ab 1.000 fichas)" in (await chat.type("you", "admin log")).text
    await chat.type("you", "admin chips set @p3 20k")
    assert printed in (await chat.type("p3", f"solo {amount}")).text
    await chat.type("p2", "join")
    await chat.type("p1", f"bet {printed}")
    assert re.search(f"@p1.*{printed}", chat.table().text)
    form = (await chat.press("p1", LOCALES[code].text("Other…"))).form
    await chat.submit("p1", form, amount=amount.replace("500", "499"))
    assert re.search(f"@p1.*{LOCALES[code].text(10_499)}", chat.table().text)


@on_discord
async def test_suggestions_and_refusals_before_the_chat_are_translated_too(chat, speak):
    speak(you="de")
    assert await chat.suggestions("you", "admin set Ablauf") == ["pace"]
    assert "Direktnachricht" in (await chat.type_directly("you", "table")).text


@on_slack
async def test_no_click_waits_for_a_slack_users_locale(chat, speak, monkeypatch):
    speak(p2="de")
    await chat.type("p1", "join")
    answered, asking = asyncio.Event(), locales.people.locale_of

    async def slowly(*whose):
        await answered.wait()
        return await asking(*whose)

    monkeypatch.setattr(locales.people, "locale_of", slowly)
    monkeypatch.setattr(locales, "FIRST_WAIT_SECONDS", 600)
    assert "Bet 100" in (await chat.press("p2", "Solo")).last.buttons
    answered.set()
    await until(lambda: not chat.slack.connections[0]._locales.asking)
    assert "100 setzen" in (await chat.press("p2", "Solo")).last.buttons
    assert chat.slack.requests["users.info"] == 2


@on_slack
async def test_a_private_table_keeps_its_language_while_slack_does_not_tell(chat, speak):
    speak(p1="de")
    solo = (await chat.type("p1", "solo")).last
    chat.slack.connections[0]._locales._known.clear()
    chat.slack.faults.plan("users.info", Fault(status=503))
    assert "Solo-Blackjack · Runde 1" in (await chat.click("p1", solo, "100 setzen")).text


@on_slack
async def test_a_form_is_read_in_the_language_that_it_was_written_in(chat, speak):
    speak(you="de")
    panel = (await chat.type("you", "admin settings")).last
    form = (await chat.click("you", panel, LOCALES["de"].text("Economy"))).form
    chat.slack.connections[0]._locales._known.clear()
    assert "Tageschips: 1.200" in (await chat.submit("you", form, daily_chips="1.200")).text


@on_slack
async def test_a_crowds_locales_leave_room_for_an_admins_rights(chat):
    await chat.type("you", "help")
    await asyncio.gather(*(chat.type(f"p{number}", "balance") for number in range(40)))
    assert chat.slack.requests["users.info"] <= 35


@platforms_only
async def test_help_fits_a_phone_and_leads_with_the_goal(chat):
    """A phone has about 40 letters across, and 32 lines."""
    for code in LOCALES:
        await chat.type("you", f"admin settings language {code}")
        lines = (await chat.type("p1", "help")).text.splitlines()
        assert sum(len(wrap(line, 40)) for line in lines) <= 32, code
        named = re.findall(r"/blackjack (\w+)", " ".join(lines))
        assert named == ["join", "solo", "daily", "puzzle"]
        assert "21" in lines[1]


@on_slack
async def test_a_table_that_a_strangers_click_reopens_keeps_its_language(chat, speak):
    speak(p1="de", p2="de")
    await chat.type("p1", "join")
    await chat.type("you", "admin close")
    await chat.press("p2", "Mitspielen")
    assert "100 setzen" in chat.table().buttons


@on_slack
async def test_a_languages_own_words_are_understood(chat):
    await chat.type("you", "admin settings language francais")
    await chat.type("you", "admin settings channels #lobby")
    assert "tous" in (await chat.type("you", "admin settings channels Tous")).text
    assert "aucun" in (await chat.type("you", "admin settings managers aucun")).text.split()
    assert f"{NBSP}: oui → non" in (await chat.type("you", "admin set hints non")).text
    await chat.type("you", "admin set max_bet 5000")
    assert "/blackjack bet 1500." in (await chat.type("p1", "bet 1 500")).text
    assert "500 jetons" in (await chat.type("p1", "give @p2 Moitié")).text


@pytest.mark.parametrize(
    ("code", "amount"), [("ru", "5 к"), ("ru", "5 тыщ"), ("de", "5 Tsd"), ("es", "1 millón")]
)
@on_slack
async def test_a_word_for_thousands_is_never_taken_for_a_reason(chat, code, amount):
    await chat.type("you", f"admin settings language {code}")
    await chat.type("you", f"admin chips set @p1 {amount}")
    assert LOCALES[code].text(1000) in (await chat.type("p1", "balance")).text
