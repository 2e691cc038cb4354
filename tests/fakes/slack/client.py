"""People at the fake Slack."""

import asyncio
import re
from collections import defaultdict
from functools import partial
from typing import NamedTuple

from tests.fakes.client import Answer, Client, OpenForm
from tests.fakes.slack.delivery import Lost
from tests.fakes.slack.screen import SlackShown, show
from tests.fakes.slack.world import Exchange, Names

LARGEST_FILE_BYTES = 10_000_000


class Opened(NamedTuple):
    view: dict
    exchange: Exchange


_QUIET_SECONDS = 0.2


class SlackClient(Client):
    """An action raises `Lost` if no bot acknowledged it, as after a kill or a dropped socket.

    A bot in this process is waited for, and then `settled` if that is set. A bot in another
    process has dealt with an action when it has acknowledged it and sent nothing for a moment.
    """

    def __init__(self, slack):
        self.slack = slack
        self.settled = None
        self._installing = defaultdict(asyncio.Lock)
        self._installed = set()

    async def type(self, person, line, *, channel="lobby", server="home", file=None):
        await self._install_once(server)
        answer = await self._play(self.command(person, line, channel, server))
        if file is None or answer.form is None:
            return answer
        blocks = answer.form.context.view["blocks"]
        if upload := next((b for b in blocks if b["element"]["type"] == "file_input"), None):
            return await self.submit(person, answer.form, **{upload["block_id"]: file})
        box = next(b for b in blocks if "multiline" in b["element"])
        pasted = {box["block_id"]: file.decode(errors="replace")}
        return await self.submit(person, answer.form, **pasted)

    async def click(self, person, message, label):
        return await self._play(self.action(person, message, label))

    async def submit(self, person, form, **values):
        view, opening = form.context
        values = form.values | values
        if errors := _refused_by_client(view, values):
            return Answer([SlackShown(text=error) for error in errors.values()], form)
        exchange = self.submission(person, form, values)
        answer = await self._play(exchange)
        if errors := exchange.acknowledged.result().get("errors"):
            answer.messages += [SlackShown(text=error) for error in errors.values()]
            answer.form = OpenForm(form.id, form.title, values, Opened(view, opening))
        return answer

    def messages(self, channel="lobby", server="home"):
        where = {"channel": channel, "server": server}
        return [
            show(posted.payload, notifying=posted.first_payload, id=posted.ts, **where)
            for posted in self.slack.channel(channel, server).messages.values()
        ]

    def delete(self, message):
        del self.slack.channel(message.channel, message.server).messages[message.id]

    def set_admin(self, person, is_admin):
        (self.slack.admins.add if is_admin else self.slack.admins.discard)(person)

    def everything_received(self):
        return "\n".join(self.slack.received)

    # Payloads, which a load test may hand to `FakeSlack.deliver` itself

    def command(self, person, line, channel="lobby", server="home"):
        admin = re.match(r"admin\b ?", line)
        exchange = self._exchange("slash_commands", person, channel, server)
        exchange.body = {
            "command": f"/{self.slack.command}{'-admin' if admin else ''}",
            "text": _escaped(line[admin.end() :] if admin else line),
            "team_id": exchange.workspace.id,
            "channel_id": exchange.channel.id,
            "channel_name": exchange.channel.name,
            "user_id": exchange.user,
        }
        self.slack.issue_response_url(exchange)
        return exchange

    def action(self, person, message, label):
        element = message.elements[label]
        action = {key: element[key] for key in ("type", "action_id", "value") if key in element}
        action["action_ts"] = f"{self.slack.clock() + self.slack.clock_offset - self.slack.lag:.6f}"
        if element["type"] == "static_select":
            options = element["options"]
            action["selected_option"] = next(o for o in options if o["text"]["text"] == label)
        exchange = self._exchange("interactive", person, message.channel, message.server)
        container = {"type": "message", "channel_id": exchange.channel.id, "message_ts": message.id}
        exchange.body = self._sender(exchange) | {
            "type": "block_actions",
            "container": container | {"is_ephemeral": message.is_private},
            "channel": {"id": exchange.channel.id, "name": exchange.channel.name},
            "actions": [action],
        }
        self.slack.issue_response_url(exchange, message.id, message.is_private)
        return exchange

    def submission(self, person, form, values):
        view, opening = form.context
        exchange = Exchange(
            opening.workspace, "interactive", {}, opening.channel, Names.id("U", person)
        )
        keep_file = partial(self.slack.keep_file, opening.workspace)
        state = {
            block["block_id"]: {
                block["element"]["action_id"]: _state(
                    block["element"], values[block["block_id"]], keep_file
                )
            }
            for block in view["blocks"]
        }
        # In a shared channel this may be the person's own workspace, if it has the app too.
        theirs = self.slack.workspace(
            Names.of(self.slack.team_of(exchange.user, opening.workspace))
        )
        installed = theirs if theirs.token else opening.workspace
        exchange.body = self._sender(exchange) | {
            "type": "view_submission",
            "view": view | {"state": {"values": state}, "app_installed_team_id": installed.id},
        }
        opening.url.exchange = exchange
        return exchange

    def _exchange(self, kind, person, channel, server):
        workspace = self.slack.workspace(server)
        return Exchange(workspace, kind, {}, workspace.channel(channel), Names.id("U", person))

    def _sender(self, exchange):
        team = self.slack.team_of(exchange.user, exchange.workspace)
        return {"user": {"id": exchange.user, "team_id": team}, "team": {"id": team}}

    async def _install_once(self, server):
        async with self._installing[server]:
            is_new = server not in self._installed and not self.slack.workspace(server).token
            if self.slack.uses_oauth and is_new:
                await self.slack.install(server)
            self._installed.add(server)

    async def _play(self, exchange):
        acknowledgement = await self.slack.deliver(exchange).acknowledged
        await self._settle()
        self.slack.check()
        if acknowledgement is None:
            raise Lost(exchange.kind)
        return self.answer_so_far(exchange)

    def answer_so_far(self, exchange):
        where = {"channel": Names.of(exchange.channel.id), "server": exchange.workspace.name}
        messages = [
            show(payload, id=ts, is_private=True, **where)
            for ts, payload in exchange.private.items()
        ]
        if messages:
            messages[-1].files = exchange.files
        return Answer(messages, exchange.view and _form(exchange))

    async def _settle(self):
        running = [connection for connection in self.slack.connections if connection.is_ready]
        await self.slack.quiet(0 if running else _QUIET_SECONDS)
        for connection in running:
            await connection.settle()
        if self.settled:
            await self.settled()


def _escaped(line):
    """What Slack makes of a typed line when the command has `should_escape`."""
    line = line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    line = re.sub(r"https?://[^\s)|]+", r"<\g<0>>", line)
    line = re.sub(r"(?<!\S)@(here|channel|everyone)\b", r"<!\1>", line)
    line = re.sub(r"(?<!\S)@(\w+)", lambda m: f"<@{Names.id('U', m[1])}|{m[1]}>", line)
    return re.sub(r"(?<!\S)#([a-z][\w-]*)", lambda m: f"<#{Names.id('C', m[1])}|{m[1]}>", line)


def _form(exchange):
    view = exchange.view
    values = {block["block_id"]: _initial(block["element"]) for block in view["blocks"]}
    return OpenForm(view["callback_id"], view["title"]["text"], values, Opened(view, exchange))


def _initial(element):
    match element["type"]:
        case "file_input":
            return b""
        case "plain_text_input":
            return element.get("initial_value", "")
        case "static_select":
            return element.get("initial_option", {}).get("value", "")
        case "multi_static_select":
            return [option["value"] for option in element.get("initial_options", ())]
    chosen = element.get("initial_users") or element.get("initial_conversations", ())
    return [Names.of(slack_id) for slack_id in chosen]


def _state(element, value, keep_file):
    options = {option["value"]: option for option in element.get("options", ())}
    several = [value] if isinstance(value, str) and value else value
    match element["type"]:
        case "file_input":
            state = {"files": [keep_file(value)] if value else []}
        case "plain_text_input":
            state = {"value": value or None}
        case "static_select":
            state = {"selected_option": options[value] if value else None}
        case "multi_static_select":
            state = {"selected_options": [options[each] for each in several]}
        case "multi_users_select":
            state = {"selected_users": [Names.id("U", name.lstrip("@")) for name in several]}
        case "multi_conversations_select":
            state = {"selected_conversations": [Names.id("C", n.lstrip("#")) for n in several]}
    return {"type": element["type"], **state}


def _refused_by_client(view, values):
    """Slack's client does not send a form with a required field empty, or a text too long."""
    assert set(values) == {block["block_id"] for block in view["blocks"]}, "no such field"
    errors = {}
    for block in view["blocks"]:
        name, longest = block["block_id"], block["element"].get("max_length", 3000)
        if not values[name] and not block.get("optional"):
            errors[name] = "This field is required."
        elif block["element"]["type"] == "file_input":
            if len(values[name]) > LARGEST_FILE_BYTES:
                errors[name] = "This file is too large."
        elif len(values[name]) > longest:
            errors[name] = f"This field takes at most {longest:,} characters."
    return errors
