"""Discord's markdown as it reads on screen. Marks that were not escaped take effect, and vanish."""

import re
from datetime import UTC, datetime

from tests.fakes.client import Shown
from tests.fakes.discord.posted import BUTTON, controls_in, texts_in

_MARKUP = re.compile(
    r"""
      \\(?P<escaped>[^0-9A-Za-z\s])
    | ```\n?(?P<block>(?s:.+?))\n?```
    | ``\ ?(?P<wide_code>.+?)\ ?``(?!`)
    | `(?P<code>[^`]+)`
    | <:(?P<emoji>\w+):\d+>
    | <(?P<sigil>@[!&]?|\#)(?P<mentioned>\d+)>
    | </(?P<command>[-\w\ ]+):(?P<command_id>\d+)>
    | <t:(?P<time>\d+):(?P<style>\w)>
    | \[(?P<label>(?:\\.|[^\]\\])+)\]\((?P<target>https?://[^)]+)\)
    | (?P<address>https?://[^\s<]+)
    | (?P<mark>\*\*|__|~~|\|\||\*|_)(?P<marked>(?s:\\.|[^\\])+?)(?P=mark)
    | ^\ *(?:-\#|\#{1,3}|>|>>>|[-*]|\d+\.)\ +
    """,
    re.VERBOSE | re.MULTILINE,
)
_SUITS = {"spades": "♠", "hearts": "♥", "diamonds": "♦", "clubs": "♣"}


def show(posted, names, commands=()):
    """As on a phone, which does not know who a mention in a component or an embed is."""
    body, links = posted.body, []
    parts = [(body.get("content"), True), *((text, False) for text in texts_in(body))]
    for embed in body.get("embeds", []):
        parts += [(embed.get("title"), False), (embed.get("description"), False)]
    clickable = dict(pair for root in commands for pair in _clickable(root, root["id"]))
    text = "\n".join(read(part, names, links, clickable, knows) for part, knows in parts if part)
    controls = controls_in(body)
    return Shown(
        id=posted.id,
        text=text,
        buttons={each["label"]: each["custom_id"] for each in controls if each["type"] == BUTTON},
        choices={
            option["label"]: (each["custom_id"], option["value"])
            for each in controls
            for option in each.get("options", [])
        },
        files=dict(posted.files),
        pinged={names.get(each, each) for each in posted.pinged},
        links=links,
        channel=posted.channel.name,
        server=posted.channel.server,
    )


def read(markdown, names, links, clickable=None, knows_people=True):
    def resolve(match):
        if match["mentioned"]:
            if match["sigil"] in ("@", "@!") and not knows_people:
                return "@unknown-user"
            return match["sigil"][0] + names.get(match["mentioned"], "unknown")
        if command := match["command"]:
            is_live = (clickable or {}).get(command) == match["command_id"]
            return f"/{command}" if is_live else match[0]
        if match["emoji"]:
            return _card(match["emoji"])
        if match["code"] == "??":
            return _card("face_down_card")
        if match["time"]:
            return _moment(int(match["time"]), match["style"])
        if target := match["target"] or match["address"]:
            links.append(target)
        if inner := match["label"] or match["marked"]:
            # The gap keeps the inner text from counting as the start of a line.
            return read("\N{ZERO WIDTH SPACE}" + inner, names, links, clickable, knows_people)
        literal = ("escaped", "block", "wide_code", "code", "address")
        return next((match[name] for name in literal if match[name]), "")

    return _MARKUP.sub(resolve, markdown).replace("\N{ZERO WIDTH SPACE}", "")


def _clickable(node, root_id, above=""):
    """The whole name of each command that can be run, with the id that a mention of it needs."""
    name = f"{above}{node['name']}"
    children = [option for option in node.get("options", []) if option["type"] in (1, 2)]
    if not children:
        yield name, root_id
    for child in children:
        yield from _clickable(child, root_id, f"{name} ")


def _card(emoji):
    rank, _, suit = emoji.partition("_of_")
    return (rank if rank.isdigit() else rank[0].upper()) + _SUITS[suit] if suit else "▒▒"


def _moment(seconds, style):
    if style == "R":
        # Discord counts down. A message that nobody edited must read the same a second later.
        return f"at {datetime.fromtimestamp(seconds, UTC):%H:%M:%S}"
    return f"{datetime.fromtimestamp(seconds, UTC):%d %B %Y %H:%M}"
