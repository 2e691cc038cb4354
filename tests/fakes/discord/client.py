"""People using the fake Discord."""

import asyncio
import json
import re
import time

from core.chat.command import ADMINS, PLAYERS
from core.game.games import GAMES
from tests.fakes.client import Answer, Client, OpenForm, Shown
from tests.fakes.discord.posted import BUTTON, Posted
from tests.fakes.discord.screen import show
from tests.fakes.discord.world import new_id

COMMAND, CLICK, AUTOCOMPLETE, SUBMIT = 2, 3, 4, 5
QUIET_SECONDS = 0.15
FAILED = "This interaction failed"
_PICKED = {5: "person", 6: "role", 8: "channel"}


class DiscordClient(Client):
    """`settled` waits until a bot in this process is idle. Without it, an action is dealt with
    once it is answered and the bot has been quiet for a moment.

    In a typed line, "@p2" is a person, "@&staff" a role and "#lobby" a channel. Words fill the
    options in order, the last takes the rest, and "name:value" fills one by name.
    """

    def __init__(self, fake, settled=None):
        self.fake = fake
        self.settled = settled

    async def type(self, person, line, *, channel="lobby", server="home", file=None):
        data = self.command_data(line, server, file)
        return await self._act(COMMAND, data, person, self.fake.channel(channel, server))

    async def type_directly(self, person, line):
        """Run a command in a direct message to the bot."""
        place = self.fake.channel("direct")
        return await self._act(COMMAND, self.command_data(line), person, place, is_direct=True)

    async def suggestions(self, person, line):
        """The values offered for the last option in `line`."""
        data = self.command_data(line, is_complete=False)
        option = data
        while option.get("options"):
            option = option["options"][-1]
        option["focused"] = True
        exchange = self.fake.interact(AUTOCOMPLETE, data, person, self.fake.channel())
        await self.fake.answered(exchange)
        self.fake.check()
        return [choice["value"] for choice in exchange.choices]

    def click_data(self, message, label):
        if label in message.buttons:
            return {"component_type": 2, "custom_id": message.buttons[label]}
        assert label in message.choices, f"no {label!r} in {message}"
        menu, value = message.choices[label]
        return {"component_type": 3, "custom_id": menu, "values": [value]}

    async def click(self, person, message, label):
        data = self.click_data(message, label)
        channel = self.fake.channel(message.channel, message.server)
        posted = self.fake.find_message(message.id)
        if posted is None:  # It was deleted just after the click.
            body = {"components": [{"type": BUTTON, "custom_id": data["custom_id"]}]}
            posted = Posted(message.id, channel, body, {}, is_deleted=True)
        return await self._act(CLICK, data, person, channel, posted)

    async def submit(self, person, form, **values):
        _, channel, posted = form.context
        return await self._act(SUBMIT, self.form_data(form, values), person, channel, posted)

    def form_data(self, form, values):
        modal, channel, _ = form.context
        assert values.keys() <= form.values.keys(), f"the form has only {list(form.values)}"
        values = form.values | values
        inputs = [label["component"] for label in modal["components"]]
        resolved, server = {}, channel.server
        filled = [self._fill(each, values[each["custom_id"]], server, resolved) for each in inputs]
        labels = [{"type": 18, "component": each} for each in filled]
        return {"custom_id": form.id, "components": labels, "resolved": resolved}

    def messages(self, channel="lobby", server="home"):
        return [self._show(each) for each in self.fake.channel(channel, server).messages.values()]

    def delete(self, message):
        self.fake.delete_message(message.id)

    def talk(self, channel="lobby", server="home"):
        """Someone says something in the channel."""
        self.fake.channel(channel, server).last_message_id = new_id()

    def set_admin(self, person, is_admin):
        (self.fake.admins.add if is_admin else self.fake.admins.discard)(person)

    def everything_received(self):
        return "\n".join(
            json.dumps(body, ensure_ascii=False) + "".join(map(repr, files.values()))
            for _, body, files in self.fake.received
        )

    def command_data(self, line, server="home", file=None, *, is_complete=True):
        """What Discord sends for a line, going by the commands that the bot registered."""
        word, rest = _first_word(line)
        root, rest = (ADMINS, rest) if word == "admin" else (PLAYERS, line)
        node = _named(self.fake.commands, root)
        data = level = {"id": node["id"], "type": 1, "name": root}
        while any(option["type"] in (1, 2) for option in node.get("options", [])):
            word, rest = _first_word(rest)
            node = _named(node["options"], word)
            level["options"] = [{"type": node["type"], "name": word}]
            level = level["options"][0]
        declared = node.get("options", [])
        typed = _share_out(rest, declared)
        resolved = {}
        level["options"] = []
        for option in declared:
            value = file if option["type"] == 11 else typed.get(option["name"])
            if value is None:
                assert not (is_complete and option.get("required")), f"{option['name']} is required"
                continue
            value = self._option_value(option, value, server, resolved)
            level["options"].append(
                {"type": option["type"], "name": option["name"], "value": value}
            )
        return data | {"resolved": resolved} if resolved else data

    def _option_value(self, option, value, server, resolved):
        fake = self.fake
        if option["type"] == 11:
            fake.uploads[upload := new_id()] = value
            url = f"http://{fake.address}/uploads/{upload}"
            resolved["attachments"] = {upload: {"id": upload, "size": len(value), "url": url}}
            return upload
        if option["type"] == 6:
            assert value.startswith("@"), f"Discord takes only a person here, not {value!r}"
            user = fake.directory.user(value[1:])
            resolved.setdefault("users", {})[user["id"]] = user
            resolved.setdefault("members", {})[user["id"]] = {"nick": fake.nicknames.get(value[1:])}
            return user["id"]
        offered = [choice["value"] for choice in option.get("choices", [])]
        assert not offered or value in offered, f"Discord takes only {offered}, not {value!r}"

        def mention(match):
            kind = {"@": "person", "@&": "role", "#": "channel"}[match[1]]
            snowflake = self._id(kind, match[2], server)
            self._resolve(kind, snowflake, resolved)
            return f"<{match[1]}{snowflake}>"

        return re.sub(r"(?<!\S)(@&?|#)(?!everyone|here)([a-z][\w-]*)", mention, value)

    def _id(self, kind, name, server):
        if kind == "channel":
            return self.fake.channel(name, server).id
        return self.fake.directory.id(kind, name, server if kind == "role" else "")

    def _resolve(self, kind, snowflake, resolved):
        directory = self.fake.directory
        if kind == "person":
            resolved.setdefault("users", {})[snowflake] = directory.user(directory.names[snowflake])
        elif kind == "channel":
            resolved.setdefault("channels", {})[snowflake] = self.fake.channels[snowflake].payload()

    def _fill(self, field, value, server, resolved):
        filled = {"type": field["type"], "custom_id": field["custom_id"]}
        assert value or not field.get("required", True), f"{field['custom_id']} is required"
        if field["type"] == 4:
            assert len(value) <= 4000, "Discord takes only 4,000 characters"
            return filled | {"value": value}
        values = [value] if isinstance(value, str) else value
        assert len(values) <= field.get("max_values", 1), f"too many for {field['custom_id']}"
        if kind := _PICKED.get(field["type"]):
            values = [self._id(kind, name.lstrip("@&#"), server) for name in values]
            for snowflake in values:
                self._resolve(kind, snowflake, resolved)
            for channel in resolved.get("channels", {}).values():
                offered = field.get("channel_types", [channel["type"]])
                assert channel["type"] in offered, f"Discord does not offer #{channel['name']}"
        else:
            offered = {option["value"] for option in field["options"]}
            assert offered.issuperset(values), f"Discord takes only {offered}, not {values}"
        return filled | {"values": values}

    def _initial(self, field):
        if field["type"] == 4:
            return field.get("value", "")
        if field["type"] in _PICKED:
            return [self.fake.directory.names[each["id"]] for each in field["default_values"]]
        chosen = [option["value"] for option in field["options"] if option.get("default")]
        return chosen if "max_values" in field else "".join(chosen)

    def _show(self, posted):
        return show(posted, self.fake.directory.names, self.fake.commands)

    async def _act(self, kind, data, person, channel, posted=None, **how):
        fake = self.fake
        exchange = fake.interact(kind, data, person, channel, posted, **how)
        if exchange.is_refused:
            return Answer([Shown(text=FAILED)])
        await fake.answered(exchange)
        await self._settle(exchange)
        if exchange.is_thinking and not exchange.is_excused and not fake.excuses_silence:
            fake.violations.append(f"interaction {exchange.id}: left thinking")
        fake.check()
        return self.answer_so_far(exchange)

    def answer_so_far(self, exchange):
        answer = Answer([self._show(each) for each in exchange.shown])
        if modal := exchange.modal:
            inputs = [label["component"] for label in modal["components"]]
            values = {each["custom_id"]: self._initial(each) for each in inputs}
            context = modal, exchange.channel, exchange.clicked
            answer.form = OpenForm(modal["custom_id"], modal["title"], values, context)
        return answer

    async def _settle(self, exchange):
        for connection in self.fake.connections:
            await connection.drain()
        if self.settled:
            await self.settled()
            return
        # Under load the bot is never quiet, so this wait has an end.
        while (waited := time.monotonic() - exchange.sent_at) < 10:
            is_quiet = time.monotonic() - self.fake.last_heard > QUIET_SECONDS
            if not exchange.is_thinking and (is_quiet or waited > 3):
                return
            await asyncio.sleep(0.01)


def _first_word(line):
    return (*line.split(maxsplit=1), "", "")[:2]


def _named(nodes, name):
    found = [node for node in nodes if node["name"] == name]
    assert found, f"Discord offers {[node['name'] for node in nodes]}, not {name!r}"
    return found[0]


def _share_out(line, options):
    names = [option["name"] for option in options if option["type"] != 11]
    typed = {}
    if "wear" in names and line.strip():
        return dict([re.split("[ :]", line.strip(), maxsplit=1)])
    if "price" in names:  # A title's name may have spaces, so its other options are named.
        name, *named = re.split(r"(?:^| )(price|days|role)[ :](?=[^a-z])", line.strip())
        return {"name": name, **dict(zip(named[::2], named[1::2], strict=True))}
    for name in list(names):
        if match := re.search(rf"(?<!\S){name}:(\S*)", line):
            typed[name], line = match[1], line.replace(match[0], "", 1)
            names.remove(name)
    if "duration" in names and not re.match(r"\S+ +\d", line.strip()):
        names.remove("duration")  # A person would pick the option that they mean.
    if "skill" in names and not re.match(r"moves|count", line.strip()):
        names.remove("skill")
    if "game" in names and not any(game in line for game in GAMES):
        names.remove("game")
    words = (
        re.split(" +", line.strip(), maxsplit=len(names) - 1) if len(names) > 1 else [line.strip()]
    )
    words = [word for word in words if word]
    assert len(words) <= len(names), f"no option takes {line!r}"
    return typed | dict(zip(names, words, strict=False))
