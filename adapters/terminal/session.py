"""One session at the terminal: sends each line to the chat, and prints the results."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace

from adapters.terminal.channel import Channel
from adapters.terminal.exercises import find_exercise_key, is_exercise, lets_bets_pass
from adapters.terminal.files import save
from adapters.terminal.forms import QUIT, fill_in
from adapters.terminal.interaction import Typed
from adapters.terminal.keyboard import Keyboard
from adapters.terminal.keys import STAKING_KEYS, Key, find_key, find_table_key, with_distinct_keys
from adapters.terminal.names import YOU, split_speaker
from adapters.terminal.screen import Screen
from core.chat.chat import Chat
from core.chat.command import ADMINS, PLAYERS
from core.chat.message import Message
from core.chat.text.catalogue import Several
from core.chat.text.declined import Declined
from core.chat.text.facts import quoted
from core.chat.text.locale import Locale
from core.chat.views.table import channel_message
from core.house.house import House
from core.house.model.place import TableRef
from core.house.scheduling.scheduler import SWEEP_SECONDS
from core.house.store.errors import StoreUnavailable, UnreadableTable

MAX_PLAYERS = 1000

_SLASH = re.compile(rf"/?({ADMINS}|{PLAYERS})(?:\s+|$)|/", re.IGNORECASE)


class Session:
    """Runs typed lines and timers one at a time, so the same input prints the same transcript."""

    def __init__(
        self,
        house: House,
        chat: Chat,
        channel: Channel,
        screen: Screen,
        keyboard: Keyboard,
    ) -> None:
        self._house = house
        self._chat = chat
        self._channel = channel
        self._screen = screen
        self._keyboard = keyboard
        self._turn = asyncio.Lock()
        self._panels: dict[str, Message] = {}
        self._private_games: dict[str, Message] = {}
        """Each person's last private table or exercise, until they turn to the channel's table."""
        self.admins = {YOU}
        self.players = {YOU: False}
        """Everyone named so far, and for each whether a line has been typed as that player."""

    @property
    def locale(self) -> Locale:
        return self._chat.locales.of_server(self._channel.place.server)

    async def run(self, stop: asyncio.Event) -> None:
        """Serve input until it ends or `stop` is set. An action under way is finished first."""
        tasks = [asyncio.create_task(job) for job in (self._read(), self._keep_time(), stop.wait())]
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        async with self._turn:
            for task in tasks:
                task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        for task in ended:
            task.result()

    async def catch_up(self) -> None:
        """Fire due timers, and show what an earlier or another `upcard play` has done."""
        async with self._turn:
            await self._sweep()
            with suppress(StoreUnavailable, UnreadableTable):
                table = await self._house.tables.look(TableRef(self._channel.place))
                if table and (self._channel.table or not table.view.is_closed):
                    await self._channel.edit(table.place, "", channel_message(table))
                    await self._print()

    async def enter(self, line: str) -> Typed:
        """Press the key that a line names, or else sends the line as a command."""
        person, text = self._speaker(line)
        if key := find_key(self._panels.get(person), text):
            return await self.press(person, key.control, key.values)
        self._panels.pop(person, None)
        if key := self._game_key(person, text):
            return await self.press(person, key.control, key.values)
        slash = _SLASH.match(text)
        is_admins = bool(slash and (slash[1] or "").casefold() == ADMINS)
        command = text[slash.end() :] if slash else text
        return await self._send(
            person, lambda typed: self._chat.on_text(typed, command, admin=is_admins)
        )

    async def press(self, person: str, control: str, values: Mapping[str, str]) -> Typed:
        return await self._send(person, lambda typed: self._chat.on_control(typed, control, values))

    def _game_key(self, person: str, text: str) -> Key | None:
        """Return the key of the person's exercise or private table, or else of the channel.

        A private table lacks the keys for what its player cannot pay. Such a key is refused, since
        as a key or as a command it would bet or move at the channel's table.
        """
        private = self._private_games.get(person)
        notices = reversed(self._channel.notices.values())
        if private and is_exercise(private):
            table = self._channel.table if lets_bets_pass(private) else None
            own = find_exercise_key(private, text, self.locale)
            return own or _first_key([table, *notices], text)
        if own := find_table_key(private, text):
            return own
        if private and private.controls and text.casefold() in STAKING_KEYS:
            raise Declined("Your private table has no key {typed} now.", typed=quoted(text))
        return _first_key([self._channel.table, *notices], text)

    async def _read(self) -> None:
        with suppress(EOFError):
            while not self._screen.is_gone:
                line = await self._keyboard.read()
                if line.casefold().removeprefix("/") in QUIT:
                    return
                if line:
                    await self._follow_through(line)

    async def _follow_through(self, line: str) -> None:
        try:
            typed = await self.enter(line)
        except Declined as problem:
            self._screen.show(self.locale.say(problem.phrase))
            return
        if typed.form and (
            values := await fill_in(typed.form, self._keyboard, self._screen, self.locale)
        ):
            await self.press(typed.person, typed.form.id, values)

    async def _keep_time(self) -> None:
        while not self._screen.is_gone:
            await asyncio.sleep(SWEEP_SECONDS)
            await self.catch_up()

    def _speaker(self, line: str) -> tuple[str, str]:
        if find_key(self._panels.get(YOU), line):  # A label such as 6:5 names no player.
            return YOU, line
        person, text = split_speaker(line)
        if person not in self.players and len(self.players) >= MAX_PLAYERS:
            raise Declined(Several("One sitting takes at most {n} players.", MAX_PLAYERS))
        return person, text

    async def _send(self, person: str, deliver: Callable[[Typed], Awaitable[None]]) -> Typed:
        typed = Typed(self._channel.place, person, person in self.admins)
        async with self._turn:
            await self._sweep()
            self.players[person], table = True, self._channel.table
            await deliver(typed)
            await self._chat.settled()
            if self._channel.table is not table:
                self._private_games.pop(person, None)
            typed.answers = with_distinct_keys(typed.answers)
            await self._print(*typed.answers)
            await self._sweep()  # A bet kept for the next round is due at once.
        for name in typed.named:
            if len(self.players) < MAX_PLAYERS:
                self.players.setdefault(name, False)
        if typed.replaces_panel or any(map(_is_private_game, typed.answers)):
            self._panels.pop(person, None)
        panels = []
        for answer in typed.answers:
            if _is_private_game(answer):
                self._private_games[person] = answer
            elif answer.controls:
                panels.append(answer)
        if panels:  # News may follow a panel, and the buttons of both must work.
            controls = [row for panel in panels for row in panel.controls]
            self._panels[person] = replace(panels[0], controls=controls)
        return typed

    async def _sweep(self) -> None:
        await self._chat.scheduler.sweep()
        await self._chat.settled()
        await self._print()

    async def _print(self, *answers: Message) -> None:
        if messages := [*self._channel.take_news(), *answers]:
            async with self._keyboard.aside():
                for message in messages:
                    for person in message.notify:  # They are called to the channel's table.
                        self._private_games.pop(person, None)
                    self._screen.show(message, is_table=message is self._channel.table)
                    if message.attachment:
                        self._screen.write(self.locale.text(save(message.attachment)))


def _is_private_game(message: Message) -> bool:
    return message.table == "private" or is_exercise(message)


def _first_key(messages: Iterable[Message | None], text: str) -> Key | None:
    return next(filter(None, (find_table_key(each, text) for each in messages)), None)
