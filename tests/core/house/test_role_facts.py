"""Which roles are safe to give."""

import pytest

from core.house.model.role_facts import Overwrite, Role, RoleFacts
from core.house.model.roles import Member

OWNER = Member("owner", 0, frozenset())


def allowing(*names):
    return Overwrite(allowed=frozenset(names))


def facts(vip=(), everyone=(), overwrites=None, **others):
    roles = {
        "everyone": Role(0, frozenset(everyone)),
        "vip": Role(5, frozenset(vip)),
        "bot": Role(9, frozenset({"manage_roles"}), is_managed=True),
    }
    return RoleFacts(roles | others, "everyone", "owner", ["bot"], {"lobby": overwrites or {}})


@pytest.mark.parametrize(
    "power",
    [
        "administrator",
        "manage_guild",
        "manage_messages",
        "manage_what_is_new",
        "kick_members",
        "ban_members",
        "moderate_members",
        "mute_members",
        "deafen_members",
        "move_members",
        "mention_everyone",
    ],
)
def test_a_power_counts_only_beyond_everyones(power):
    assert facts(vip=[power]).problem_giving("vip", ()) == "powerful"
    assert facts(vip=[power], everyone=[power]).problem_giving("vip", ()) is None
    assert facts(vip=[power]).problem_taking("vip") is None


def test_a_perk_is_no_power():
    perks = facts(vip=["attach_files"], overwrites={"vip": allowing("read_messages")})
    assert perks.problem_listing("vip", (), OWNER) is None


@pytest.mark.parametrize(
    ("everyone", "common", "problem"),
    [
        ((), Overwrite(), "powerful in a channel"),
        ((), allowing("mention_everyone"), None),
        (["mention_everyone"], Overwrite(), None),
        (
            ["mention_everyone"],
            Overwrite(denied=frozenset({"mention_everyone"})),
            "powerful in a channel",
        ),
    ],
)
def test_an_overwrite_counts_beyond_what_everyone_has_in_that_channel(everyone, common, problem):
    overwrites = {"vip": allowing("mention_everyone"), "everyone": common}
    assert facts(everyone=everyone, overwrites=overwrites).problem_giving("vip", ()) == problem


@pytest.mark.parametrize(
    ("held", "may"),
    [
        ([], False),
        (["high"], False),
        (["low_giver"], False),
        (["low_admin"], False),
        (["low_giver", "vip"], False),
        (["low_giver", "high"], True),
        (["low_admin", "high"], True),
    ],
)
def test_listing_takes_the_permission_and_a_higher_role(held, may):
    server = facts(
        high=Role(6),
        low_giver=Role(1, frozenset({"manage_roles"})),
        low_admin=Role(2, frozenset({"administrator"})),
    )
    problem = server.problem_listing("vip", (), Member("mod", 0, frozenset(held)))
    assert problem == (None if may else "beyond the admin")
