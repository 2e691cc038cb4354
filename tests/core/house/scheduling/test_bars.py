import pytest

from core.house.model.place import TableRef
from core.house.scheduling.outages import BARRED_SECONDS, Outages
from tests.core.house.conftest import LOBBY

TIMER = TableRef(LOBBY).timer


@pytest.mark.parametrize(
    ("seconds", "version", "has_lasted"),
    [(BARRED_SECONDS, 1, True), (BARRED_SECONDS, 2, False), (BARRED_SECONDS - 1, 1, False)],
)
def test_an_old_bar_counts_only_for_the_version_that_was_given_up(
    clock, seconds, version, has_lasted
):
    outages = Outages(clock)
    for wait in (0, seconds):
        clock.advance(wait)
        outages.note_bar(TIMER, 1)
    clock.advance(10 * BARRED_SECONDS)
    outages.note_bar(TIMER, version)
    assert outages.has_bar_lasted(TIMER) is has_lasted
