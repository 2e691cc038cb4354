"""The job that ends seasons on schedule: when it first fires, and how it comes back if lost."""

import pytest

from core.house.model.calendar import DAY_SECONDS
from core.house.model.place import Place
from core.house.servers.seasons import SeasonClock
from core.house.store import stored
from core.house.store.changes import Delete
from core.house.store.request import Request
from tests.scenarios.conftest import in_terminal
from tests.scenarios.steps import confirm
from tests.scenarios.test_seasons import HOME, MONDAY, settle

pytestmark = in_terminal


async def test_a_new_length_ends_no_season_within_a_day(chat, house, clock):
    clock.advance(MONDAY - 600 - clock())
    await settle(chat, "season_length weekly")
    assert (await house.config.of(HOME)).season_ends_at == MONDAY + 7 * DAY_SECONDS


@pytest.mark.parametrize("setting", ["season_length weekly", "daily_chips 5", None])
async def test_a_lost_clock_is_restarted_by_a_save_or_an_end(chat, house, setting):
    await settle(chat, "season_length weekly")
    key = stored.JOB.of(SeasonClock.kind)
    await house.context.write(Request.by_house(Place(HOME)), Delete(key))
    await (settle(chat, setting) if setting else confirm(chat, "you", "admin season end"))
    restarted = await house.context.read(HOME, key)
    assert restarted.due_at == (await house.config.of(HOME)).season_ends_at
