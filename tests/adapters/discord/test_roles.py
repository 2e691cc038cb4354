"""Reading, giving and removing roles."""

import pytest

from adapters.discord import throttle
from core.house.titles.role_service import RoleRefused, RolesUnavailable


@pytest.fixture
def guild(stage):
    guild = stage.fake.guild()
    guild.let_bot_manage_roles()
    guild.add_role("vip")
    return guild


@pytest.fixture
def give(stage, guild):
    server, roles = stage.place().server, stage.bot.roles
    return lambda role="vip": roles.give(server, stage.id("p1"), guild.role_id(role))


async def test_of_roles_in_one_position_the_older_ranks_higher(stage, guild, give):
    older, own, newer = sorted("abc", key=lambda name: int(guild.role_id(name)))
    for name in older, own, newer:
        guild.add_role(name, position=99)
    guild.held["Upcard"].add(own)
    facts = await stage.bot.roles.facts(stage.place().server)
    problems = [facts.problem_giving(guild.role_id(name), ()) for name in (older, own, newer)]
    assert problems == ["too high", "too high", None]
    await give(newer)


@pytest.mark.parametrize(
    ("upset", "problem"),
    [
        (lambda guild: guild.delete_role("vip"), "gone"),
        (lambda guild: guild.leave("p1"), "left"),
        (lambda guild: guild.let_bot_manage_roles(False), "refused"),
        (lambda guild: setattr(guild, "demands_two_factor", True), "two-factor"),
    ],
)
async def test_a_lasting_refusal_names_its_cause_and_pauses_nothing(
    guild, give, upset, problem, monkeypatch
):
    monkeypatch.setattr(throttle, "_MOST_FORBIDDEN", 1)
    upset(guild)
    for _ in range(3):
        with pytest.raises(RoleRefused) as refusal:
            await give()
        assert refusal.value.problem == problem


@pytest.mark.parametrize("fault", ["error", "cloudflare_page", "unknown_403"])
async def test_any_other_failure_may_be_retried(stage, guild, give, fault):
    stage.fake.faults.plan(fault, "give_role")
    with pytest.raises(RolesUnavailable):
        await give()
    await give()
    assert guild.holders("vip") == {"p1"}
