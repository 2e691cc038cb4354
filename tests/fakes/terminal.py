"""People at terminals: one session for each channel, over one house, with its output captured."""

import io
import tempfile
from contextlib import asynccontextmanager, chdir
from pathlib import Path

from adapters.terminal.channel import Channel
from adapters.terminal.forms import fill_in, shown_in
from adapters.terminal.keyboard import Pipe
from adapters.terminal.keys import keys_of
from adapters.terminal.names import ANY_BOT, YOU
from adapters.terminal.screen import Screen
from adapters.terminal.session import Session
from core.chat.chat import Chat
from core.chat.form import TextField
from core.house.model.place import Place, Server
from tests.fakes.client import Answer, Client, OpenForm, Shown


@asynccontextmanager
async def fake_terminal(house):
    """Meanwhile the current folder is a temporary one, where attachments are saved."""
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield TerminalClient(house)


class Window:
    """One channel's session, and the bot's messages there as they now stand."""

    def __init__(self, house, chat, place, admins):
        self.output = io.StringIO()
        self.screen = Screen(self.output, house.clock)
        self.channel = Channel(place)
        self.session = Session(
            house, chat, self.channel, self.screen, Pipe(io.StringIO(), self.screen)
        )
        self.session.admins = admins
        self.posted = {}


class Switchboard(Channel):
    """Hands each message to its channel's terminal, as rules may change in several at once."""

    def __init__(self, window_at):
        self.window_at = window_at

    def serves(self, server):
        return True

    async def post(self, place, message, key):
        window = self.window_at(place)
        message_id = await window.channel.post(place, message, key)
        window.posted[message_id] = message
        return message_id

    async def edit(self, place, message_id, message):
        window = self.window_at(place)
        await window.channel.edit(place, message_id, message)
        window.posted[message_id] = message

    async def delete(self, place, message_id):
        self.window_at(place).posted.pop(message_id, None)


class TerminalClient(Client):
    def __init__(self, house):
        self._house = house
        self._admins = {YOU}
        self._windows = {}
        self.chats = [Chat(house, Switchboard(self._window_at))]

    async def type(self, person, line, *, channel="lobby", server="home", file=None):
        if file is not None:
            line += f" {_upload(file)}"
        line = line.replace("@robot", f"@{ANY_BOT}")
        typed = await self._window(channel, server).session.enter(f"{person}: {line}")
        return self._answer(typed)

    async def click(self, person, message, label):
        session = self._window(message.channel, message.server).session
        if label in message.buttons:
            return self._answer(await session.press(person, message.buttons[label], {}))
        menu, value = message.choices[label]
        return self._answer(await session.press(person, menu, {"choice": value}))

    async def submit(self, person, form, **values):
        window, asked = form.context
        lines = "".join(_typed_into(field, values.get(field.name, "")) for field in asked.fields)
        answers = await fill_in(
            asked, Pipe(io.StringIO(lines), window.screen), window.screen, window.session.locale
        )
        return self._answer(await window.session.press(person, form.id, answers))

    def messages(self, channel="lobby", server="home"):
        window = self._window(channel, server)
        return [self._shown(m, window.channel.place, id_) for id_, m in window.posted.items()]

    def delete(self, message):
        raise NotImplementedError("What a terminal has printed stays")

    def set_admin(self, person, is_admin):
        (self._admins.add if is_admin else self._admins.discard)(person)

    def everything_received(self):
        windows = self._windows.values()
        printed = [window.output.getvalue() for window in windows]
        return "\n".join([*printed, *(repr(window.posted) for window in windows)])

    def _window(self, channel, server):
        return self._window_at(Place(Server(Channel.name, server), channel))

    def _window_at(self, place):
        if place not in self._windows:
            self._windows[place] = Window(self._house, self.chats[0], place, self._admins)
        return self._windows[place]

    def _answer(self, typed):
        answer = Answer([self._shown(message, typed.place) for message in typed.answers])
        if form := typed.form:
            values = {field.name: shown_in(field) for field in form.fields}
            answer.form = OpenForm(form.id, form.title, values, (self._windows[typed.place], form))
        return answer

    def _shown(self, message, place, message_id=""):
        output = io.StringIO()
        Screen(output, self._house.clock).show(message)
        keys = [key for row in keys_of(message) for key in row]
        file = message.attachment
        return Shown(
            id=message_id,
            text=output.getvalue().replace("`", "").strip(),
            buttons={key.label: key.control for key in keys if not key.values},
            choices={key.label: (key.control, key.values["choice"]) for key in keys if key.values},
            files={file.name: file.content} if file else {},
            channel=place.channel,
            server=place.server.id,
        )


def _upload(content):
    path = Path("upload.toml")
    path.write_bytes(content)
    return path


def _typed_into(field, value):
    text = (", ".join(value) or "none") if isinstance(value, list) else value
    if isinstance(field, TextField) and field.multiline:
        return "".join(f"{line}\n" for line in text.splitlines() if line.strip()) + "\n"
    return f"{text}\n"
