"""What is private stays private, and text stays text."""

import pytest

from adapters.redis.layout.keys import keys_of
from core.house.model.admin_log import AdminAct
from core.house.model.ledger import Movement
from core.house.model.place import Server
from core.house.store.changes import log_act
from tests.bot.stores import contents
from tests.scenarios.conftest import in_terminal, on_discord
from tests.scenarios.roles import server_of
from tests.scenarios.steps import balance, confirm
from tests.scenarios.tournaments import begin

HOME = Server("terminal", "home")


@pytest.mark.parametrize("had_wallet", [True, False])
async def test_only_their_own_play_brings_back_someone_forgotten(chat, had_wallet):
    if had_wallet:
        await chat.type("p1", "daily")
    await confirm(chat, "p1", "me forget")
    for how in "grant", "take", "set":
        assert "asked to be forgotten" in (await chat.type("you", f"admin chips {how} @p1 5")).text
    await chat.type("p2", "give @p1 5")
    assert "has no wallet" in (await chat.type("p2", "balance @p1")).text
    await chat.type("p1", "give @p2 5")
    await chat.type("you", "admin chips grant @p1 50")
    assert await balance(chat, "p1") == 1045


@on_discord
async def test_nothing_in_the_store_names_someone_forgotten(chat, redis, wait):
    chat.fake.nicknames["p1"] = "Ada Quill"
    await chat.type("p1", "give @p2 5")
    await confirm(chat, "you", "admin chips reset")
    await begin(chat, "p1", "p2")
    await chat.type("you", "admin tournament cancel")
    await wait(0)
    await chat.type("you", "admin ban @p1 1h")
    await confirm(chat, "p1", "me forget")
    for person, line in [
        ("p2", "me phrase @p1"),
        ("p2", "give @p1 5"),
        ("you", "admin chips grant @p1 5"),
        ("you", "admin chips grant @p2 5 for @p1"),
        ("p1", "me break 1h"),
    ]:
        await chat.type(person, line)
    person = chat.fake.directory.id("person", "p1")
    stored = str(await contents(redis)).replace(f"for <@{person}>", "")  # An admin's own words.
    assert chat.fake.directory.id("person", "p2") in stored
    assert (person in stored, "Ada Quill" in stored) == (False, False)


async def test_a_refused_gift_tells_nothing_of_the_recipient(chat):
    await chat.type("you", "admin ban @banned")
    await confirm(chat, "gone", "me forget")
    await chat.type("p2", "give @gifted 999")
    await chat.type("p1", "daily")
    for amount in "5", "max", "1001", "9999":
        refusals = {
            (await chat.type("p1", f"give @{person} {amount}")).text.replace(f"@{person}", "")
            for person in ("banned", "gone", "gifted")
        }
        assert len(refusals) == 1
    assert await balance(chat, "p1") == 1500


async def test_a_reason_loses_its_control_characters(chat, redis):
    reason = "a\N{RIGHT-TO-LEFT OVERRIDE}b\x1b[31m\x07c"
    await chat.type("you", f"admin chips grant @p1 5 {reason}")
    await chat.type("you", f"admin ban @p1 {reason}")
    for line in "ledger @p1", "log", "bans":
        assert "ab[31mc" in (await chat.type("you", f"admin {line}")).text
    assert "u202e" not in str(await contents(redis))


@in_terminal
async def test_so_does_one_that_an_earlier_release_stored(chat, house):
    note = "a\N{RIGHT-TO-LEFT OVERRIDE}b\x00"
    grant = Movement("p1", "house", "wallet", 5, "admin grant", note=note)
    await house.store.commit(
        HOME, "old", 0, [grant, log_act(AdminAct(0, "you", "chips grant", note=note))]
    )
    assert "admin grant: ab " in (await chat.type("you", "admin ledger @p1")).text
    assert "(ab)" in (await chat.type("you", "admin log")).text


@in_terminal
async def test_a_stake_at_a_table_that_left_no_trace_holds_up_no_erasure(chat, house, cards, redis):
    cards.stack("TS TD 6H KC")
    await chat.type("p1", "join 100")
    await redis.delete(keys_of(HOME).of("table", "lobby"), keys_of(HOME).open_tables)
    await confirm(chat, "p1", "me forget")
    person = await house.context.person(HOME, "p1")
    assert (person.wallet, person.staked) == (None, 0)


@on_discord
async def test_only_a_platform_with_roles_gets_a_job_that_names_the_person(chat, house):
    assert house.roles.owe(server_of(chat), "p1", 0)
    assert house.roles.owe(HOME, "p1", 0) == []
