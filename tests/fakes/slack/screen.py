"""How Slack's client would show a payload. It reads markup as Slack does, mistakes included."""

import re
from dataclasses import dataclass, field

from tests.fakes.client import Shown
from tests.fakes.slack.world import Names

_STYLED = re.compile(r"(?<![^\W_])([*_~`])(?=\S)([^\n]+?)(?<=\S)\1(?![^\W_])")
_RED = re.compile("`([^`\n]+)`|([♥♦])\N{VARIATION SELECTOR-16}")
_SELECTORS = re.compile("(?<=[♠♥♦♣])[\N{VARIATION SELECTOR-15}\N{VARIATION SELECTOR-16}]")
_EMOJI = re.compile(r":[a-z_+][\w+-]*:")


@dataclass
class SlackShown(Shown):
    summary: str = ""
    red: str = ""  # all that is drawn in red: inline code, and the red suits' emoji
    elements: dict = field(default_factory=dict)  # label: the button or select, as sent
    is_private: bool = False


def show(payload, *, notifying=None, **where):
    """`notifying` is the message as first posted: edits and private messages notify nobody."""
    shown = _read(payload, SlackShown(**where))
    if notifying is not payload:
        shown.pinged = _read(notifying, SlackShown()).pinged if notifying else set()
    return shown


def _read(payload, shown):
    shown.summary = _text(_fallback(payload), shown)
    shown.links, shown.red = [], ""  # The summary notifies, but only the blocks are on screen.
    lines = [_block(block, shown) for block in payload.get("blocks", ())] or [shown.summary]
    shown.text = _SELECTORS.sub("", "\n".join(filter(None, lines)))
    return shown


def _fallback(payload):
    return {"type": "mrkdwn", "text": payload["text"], "verbatim": True}


def _block(block, shown):
    match block["type"]:
        case "section":
            return _text(block["text"], shown)
        case "context":
            return " ".join(_text(element, shown) for element in block["elements"])
        case "rich_text":
            parts = block["elements"]
            return "\n".join("".join(_rich(run, shown) for run in p["elements"]) for p in parts)
    for element in block["elements"]:
        control_id = element["action_id"].split(":", 2)[2]
        if element["type"] == "button":
            shown.buttons[element["text"]["text"]] = control_id
            shown.elements[element["text"]["text"]] = element
        for option in element.get("options", ()):
            shown.choices[option["text"]["text"]] = (control_id, option["value"])
            shown.elements[option["text"]["text"]] = element
    return ""


def _text(text, shown):
    if text["type"] == "plain_text":
        return text["text"]
    source = text["text"]
    shown.red += "".join(code or suit for code, suit in _RED.findall(source))
    if not text.get("verbatim"):
        shown.pinged.update(re.findall(r"(?<!<)@(here|channel|everyone)\b", source))
        shown.links += re.findall(r"(?<!<)https?://\S+", source)
    source = _EMOJI.sub("🙂", _STYLED.sub(r"\2", re.sub(r"(?m)^&gt; ?", "", source)))
    source = re.sub(r"<([^<>|]*)(?:\|([^<>]*))?>", lambda m: _bracketed(*m.groups(), shown), source)
    return source.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _bracketed(target, label, shown):
    if target.startswith("!date^"):
        return label
    if target.startswith("#"):
        return f"#{Names.of(target[1:]) or target[1:]}"
    if target.startswith(("@", "!")):
        name = (target[0] == "@" and Names.of(target[1:])) or target[1:]
        shown.pinged.add(name)
        return f"@{name}"
    shown.links.append(target)
    return label or target


def _rich(run, shown):
    match run["type"]:
        case "user":
            return _bracketed(f"@{run['user_id']}", None, shown)
        case "channel":
            return _bracketed(f"#{run['channel_id']}", None, shown)
        case "link":
            return _bracketed(run["url"], run.get("text"), shown)
        case "date":
            return run["fallback"]
    return run["text"]
