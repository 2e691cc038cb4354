"""People who play basic strategy in virtual time, each after a seeded pause."""

from dataclasses import dataclass
from random import Random

from benchmarks.speed.virtual import VirtualChat
from core.chat.text.locale import ENGLISH
from core.chat.text.terms import MOVE_LABELS
from core.game.moves import Situation
from core.house.model.person import personal_table
from core.house.model.place import TableRef
from core.house.tables.kinds import SOLO

BET = 10
_CLOSED_WITHIN_SECONDS = 15 * 60


@dataclass
class Party:
    """Those at one channel's table."""

    chat: VirtualChat
    people: list[str]
    channel: str = "lobby"
    thinking: tuple[float, float] = (2, 6)
    types_bets: bool = False
    types_moves: bool = False
    is_chatty: bool = False
    """Someone speaks in the channel before every click."""

    def __post_init__(self):
        self.rounds = self.clicks = 0
        self._ref = TableRef(self.chat.place(self.channel))

    @property
    def shown(self):
        return self.chat.client.table(self.channel)

    async def sit_down(self):
        for person in self.people:
            await self._type(person, "join")

    async def play_round(self):
        """Gives the seconds from the deal to the result, as the message shows them."""
        self.rounds += 1
        randoms = {each: Random(f"{self.channel} {self.rounds} {each}") for each in self.people}

        def pause(person):
            return randoms[person].uniform(*self.thinking)

        clock = self.chat.clock
        for at, person in sorted((clock.now + pause(each), each) for each in self.people):
            await self.chat.wait(at - clock.now)
            await self._bet(person)
        assert "Place your bets" not in self.shown.text, self.shown.text
        dealt_at, due = clock.now, {}
        while {"Stand", "Decline"} & self.shown.buttons.keys():
            moves = await self._best_moves()
            due = {each: due.get(each) or clock.now + pause(each) for each in moves}
            person = min(due, key=due.get)
            await self.chat.wait(due.pop(person) - clock.now)
            await self._move(person, moves[person])
        return clock.now - dealt_at

    async def walk_away(self):
        await self.chat.wait(_CLOSED_WITHIN_SECONDS)

    async def _bet(self, person):
        if self.types_bets:
            await self._type(person, f"bet {BET}")
        else:
            await self._press(person, f"Bet {BET}")

    async def _move(self, person, move):
        if self.types_moves:
            await self._type(person, f"play {move}")
        else:
            await self._press(person, ENGLISH.text(MOVE_LABELS[move]))

    async def _type(self, person, line):
        self._note_click()
        return await self.chat.client.type(person, line, channel=self.channel)

    async def _press(self, person, label):
        self._note_click()
        answer = await self.chat.client.click(person, self.shown, label)
        assert all(each.buttons for each in answer.messages), answer.text  # Or it was refused.
        return answer

    def _note_click(self):
        self.clicks += 1
        if self.is_chatty:
            self.chat.talk(self.channel)

    async def _best_moves(self):
        """Of those who are waited for. They look at the view that the message was drawn from."""
        table = await self.chat.house.tables.look(self._ref)
        round_, names = table.live_round, {self.chat.id_of(each): each for each in self.people}
        solution, moves = await self.chat.house.solutions.solve(round_.rules), {}
        for spot in round_.spots:
            if spot.moves:
                cards = spot.hands[table.view.hands_to_play.get(spot.player, 0)].cards
                seen = Situation(cards, round_.dealer.cards[0], BET, len(spot.hands), spot.moves)
                moves[names[spot.player]] = solution.best(seen)
        return moves


class Soloist(Party):
    """One person at their private table."""

    def __post_init__(self):
        super().__post_init__()
        self._ref = personal_table(self._ref.server, SOLO, self.chat.id_of(self.people[0]))
        self._shown = None

    @property
    def shown(self):
        return self._shown

    async def sit_down(self):
        self._shown = (await self._type(self.people[0], "solo")).last

    async def _press(self, person, label):
        self._shown = (await super()._press(person, label)).last
