import asyncio

import pytest
from click.testing import CliRunner

from adapters.redis.layout.keys import keys_of
from bot.cli import upcard
from core.game.actions import PlaceBet
from core.game.bets import Amounts
from core.house.model.ledger import LEDGER_LINES
from tests.core.house.conftest import HOME, deal

KEYS = keys_of(HOME)


@pytest.fixture
async def in_play(house, cards, by, redis):
    cards.stack("TS 9D 6H 7C")
    await house.wallets.give(by("p1"), "p2", 50)
    await deal(house, by("p1"), PlaceBet("p1", Amounts(100, 10)))
    yield
    await redis.flushall()


@pytest.mark.parametrize(
    ("damage", "accounts"),
    [
        (("HINCRBY", KEYS.balances, "wallet:p2", 1), {"wallet of p2", "house"}),
        (("HDEL", KEYS.balances, "wallet:p2"), {"wallet of p2", "house"}),
        (("HINCRBY", KEYS.balances, "house", 1), {"house"}),
        (("HINCRBY", KEYS.balances, "staked:p1", 1), {"stakes of p1"}),
        (("HDEL", KEYS.balances, "table:lobby:p1"), {"table in lobby", "stakes of p1", "house"}),
        (("HSET", KEYS.of("table", "lobby"), "state", "{"), {"table in lobby"}),
        (("LPOP", KEYS.of("ledger", "p2")), {"wallet of p2"}),
        (("RPOP", KEYS.of("ledger", "p2")), {"wallet of p2"}),
        (("LSET", KEYS.of("ledger", "p2"), 0, "?"), {"wallet of p2"}),
    ],
)
@pytest.mark.usefixtures("in_play")
async def test_damage_is_found_and_its_account_named(house, redis, damage, accounts):
    assert (await house.audit.check(HOME)).discrepancies == []
    await redis.execute_command(*damage)
    assert {found.account for found in (await house.audit.check(HOME)).discrepancies} == accounts


@pytest.mark.usefixtures("in_play")
async def test_the_command_fails_and_names_the_account(redis, redis_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = CliRunner(env={"REDIS_URL": redis_url})
    clean = await asyncio.to_thread(runner.invoke, upcard, "audit")
    assert clean.exit_code == 0
    assert "1,890 in 2 wallets, 100 on tables, -1,990 with the house: ok" in clean.output

    await redis.hincrby(KEYS.balances, "wallet:p2", 7)
    failed = await asyncio.to_thread(runner.invoke, upcard, "audit")
    assert failed.exit_code == 1
    assert "wallet of p2 holds 1,057, but its ledger says 1,050" in failed.output


async def test_an_empty_store_is_not_called_accounted_for(redis_url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = await asyncio.to_thread(
        CliRunner(env={"REDIS_URL": redis_url}).invoke, upcard, "audit"
    )
    assert result.exit_code == 0
    assert result.stdout.startswith("The store holds no chips.")


async def test_a_trimmed_ledger_still_reconciles(house, by):
    for _ in range(LEDGER_LINES + 5):
        await house.wallets.adjust(by("you"), "grant", "p1", 1, "")
    person, lines = await house.store.books.ledger(HOME, "p1")
    assert (person.wallet, len(lines)) == (2005, LEDGER_LINES)
    assert (await house.audit.check(HOME)).discrepancies == []
