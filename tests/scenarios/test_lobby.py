"""The lobby: one public message from which people play, and which nothing edits."""

from tests.scenarios.conftest import in_terminal, on_discord, platforms_only
from tests.scenarios.steps import fake_of

BUTTONS = ["Solo", "Join the table", "Daily", "Puzzle", "Leaderboard", "Shop", "How to play"]


async def post(chat, **where):
    assert "Pin it" in (await chat.type("you", "admin lobby", **where)).text
    return chat.messages(**where)[-1]


async def test_every_button_works_and_nothing_edits_the_lobby(chat, cards, wait):
    cards.stack("TS 9D KH 8C")
    lobby = await post(chat)
    assert list(lobby.buttons) == BUTTONS
    solo = (await chat.click("p1", lobby, "Solo")).last
    assert "Stand" in (await chat.click("p1", solo, "Bet 10")).last.buttons
    assert "daily 500 chips" in (await chat.click("p2", lobby, "Daily")).text
    assert "Hand 1 of 5" in (await chat.click("p2", lobby, "Puzzle")).text
    board = (await chat.click("p2", lobby, "Leaderboard")).last
    assert "net winnings" in (await chat.click("p2", board, "This week")).text
    assert "Get closer to 21" in (await chat.click("p2", lobby, "How to play")).text
    for _ in range(2):  # The second time, the first table has closed.
        await chat.click("p2", lobby, "Join the table")
        assert "@p2" in chat.table().text
        await chat.type("you", "admin close")
        await wait(1)
    assert chat.messages()[0] == lobby


async def test_an_old_lobby_follows_the_settings(chat):
    lobby = await post(chat)
    await chat.type("you", "admin settings solo off")
    await chat.type("you", "admin settings daily_chips 0")
    assert "Solo tables are off" in (await chat.click("p1", lobby, "Solo")).text
    assert "no daily chips" in (await chat.click("p1", lobby, "Daily")).text
    assert "no button for a feature that is off" in (await chat.type("you", "admin lobby")).text
    assert list(chat.table().buttons) == ["Join the table", *BUTTONS[3:]]
    await chat.type("you", "admin settings language de")
    assert "Komm näher an 21" in (await chat.click("p1", lobby, "How to play")).text
    assert chat.messages()[0] == lobby


@in_terminal
async def test_only_an_admin_posts_one_and_only_where_play_is_allowed(chat):
    assert "Only this server's admins" in (await chat.type("p1", "admin lobby")).text
    await chat.type("you", "admin settings channels #den")
    assert "admin lobby in #den" in (await chat.type("you", "admin lobby")).text
    assert chat.messages() == []


@in_terminal
async def test_its_keys_are_typed_in_a_terminal(chat):
    await post(chat)
    assert "Richest" in (await chat.type("p2", "f")).text
    assert "Solo blackjack" in (await chat.type("p1", "0")).text


@on_discord
async def test_a_closed_channel_is_explained_without_a_refused_request(chat):
    chat.fake.channel().permissions.send_messages = False
    assert "give Upcard the permissions" in (await chat.type("you", "admin lobby")).text
    assert not chat.fake.refusals


@on_discord
async def test_it_is_in_the_servers_language_and_the_answer_in_the_admins(chat):
    chat.fake.communities["home"] = "de"
    assert "An den Tisch" in (await post(chat)).buttons


@platforms_only
async def test_an_interaction_that_comes_twice_posts_once(chat, monkeypatch):
    answer = chat.chats[0]._answer

    async def twice(*arguments):
        await answer(*arguments)
        await answer(*arguments)

    monkeypatch.setattr(chat.chats[0], "_answer", twice)
    await chat.type("you", "admin lobby")
    requests = fake_of(chat).requests
    assert requests["post"] + requests["chat.postMessage"] == 1
