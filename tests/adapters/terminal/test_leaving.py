from adapters.terminal.channel import LOCAL
from adapters.terminal.leaving import balance_line, leave_table
from core.house.model.place import TableRef
from tests.adapters.terminal.conftest import Sitting


async def test_a_dealt_hand_stands_and_is_paid(terminal, house, cards):
    cards.stack("TS 9D KH TC")
    await terminal.play("join 100")
    assert await balance_line(house, LOCAL, "you") == "you: 900 chips, and 100 on the table"
    result = await leave_table(house, LOCAL, ["you"])
    assert "round 1 is over" in result.summarize()[0]
    assert await balance_line(house, LOCAL, "you") == "you: 1,100 chips"


async def test_no_bet_is_dealt_because_someone_else_left_first(terminal, house, cards):
    cards.stack("AS 9D KH 7C")
    await terminal.play("join", "p2: join 100")
    assert await leave_table(house, LOCAL, ["you", "p2"]) is None
    assert await balance_line(house, LOCAL, "p2") == "p2: 1,000 chips"


async def test_the_table_closes_with_the_last_person_and_the_next_sitting_starts_clean(
    terminal, house, clock
):
    await terminal.play("bots add", "join", "p2: join")
    await leave_table(house, LOCAL, ["you"])
    assert not (await house.tables.look(TableRef(LOCAL))).view.is_closed
    await leave_table(house, LOCAL, ["p2"])
    assert (await house.tables.look(TableRef(LOCAL))).view.is_closed
    clock.advance(60)
    assert await Sitting(house).catch_up() == ""
