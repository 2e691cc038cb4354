"""Once the killing stops, every table is brought to its end. Each step gives what went wrong."""

import asyncio
from collections import Counter
from dataclasses import dataclass
from functools import partial

from core.game.state import ALONE_SECONDS
from core.house.house import House
from core.house.model.person import personal_table
from core.house.model.place import TableRef
from core.house.tables.kinds import SOLO
from tests.fakes.client import until
from tests.faults.processes.checks import shows
from tests.faults.processes.visitors import PLAYERS

CALM_SECONDS = 180
_ANSWER_SECONDS = 20


@dataclass
class Ending:
    house: House
    counts: Counter

    async def come_to_rest(self, room):
        """With nobody clicking, timers must end the round and leave its result on show."""
        seconds = CALM_SECONDS + 4 * ALONE_SECONDS  # Two rounds, each with an offer and a turn.
        return await self._show(room, lambda table: table.view.deadline is None, seconds)

    async def close(self, room):
        """That reveals its shoe. It is posted anew first, which must leave nothing behind."""
        if (before := await self.house.tables.look(TableRef(room.place))) is None:
            return None
        room.type(f"v{room.channel}", "table")  # One person may not ask so much at once.
        if problem := await self._show(room, lambda t: not t.is_shown_in(before.posted.message_id)):
            return problem
        room.type("you", "admin close")
        return await self._show(room, lambda table: table.view.is_closed)

    async def play_out(self, soloists):
        """`solo` must show each hand as the store has it, and its stake be that in the books."""
        room, server = soloists.room, soloists.room.place.server
        for person in PLAYERS:
            ref, deed = (
                personal_table(server, SOLO, room.person_id(person)),
                room.type(person, "solo"),
            )
            while True:
                try:
                    screen = await until(partial(soloists.screen, deed), _ANSWER_SECONDS)
                except TimeoutError:
                    return f"{deed.line} did not show {person} their solo table: {room.told(deed)}"
                table, booked = (
                    await self.house.tables.look(ref),
                    await self.house.store.tables.with_stakes(ref, ()),
                )
                if not shows(screen, table) or booked.stakes != dict(booked.state.stakes()):
                    return f"A solo table is wrongly drawn or booked.\n{table}\n{screen}\n{booked}"
                if not table.live_round:
                    break
                self.counts["solo moves left for the end"] += 1
                (label,) = (
                    label
                    for label, control in screen.buttons.items()
                    if control.endswith((":stand", ":decline"))
                )
                deed = room.click(person, screen, label)
        return None

    async def _show(self, room, is_wanted, seconds=CALM_SECONDS):
        for _ in range(seconds):
            table = await self.house.tables.look(TableRef(room.place))
            if table is None:
                return f"No table was ever opened in {room.place}."
            message = next((each for each in room.tables() if table.is_shown_in(each.id)), None)
            if is_wanted(table) and shows(message, table):
                return None
            await asyncio.sleep(1)
        return f"A table is stuck or wrongly drawn.\n{table}\n{room.tables()[-1:]}"
