"""Block Kit's published limits, for the parts of it that a bot may send here.

Slack's pages say characters, but it counts a message's `text` in bytes. So every text is held
to bytes here, but for a modal's title and submit label, and what people type.
"""

import re


class Invalid(Exception):
    pass


def require(condition, problem):
    if not condition:
        raise Invalid(problem)


def check_message(payload):
    text, blocks = payload.get("text", ""), payload.get("blocks")
    require(text.strip(), "a message has no top-level text")
    _sized(text.encode(), 4000, "the bytes of the top-level text")
    require(not payload.get("link_names"), "link_names turns text into mentions")
    require(blocks is not None, "text alone wipes the blocks")
    _check_blocks(blocks, 50, ("section", "context", "actions", "rich_text"))


def check_view(view):
    _keys(view, "type title blocks", "submit callback_id private_metadata")
    _text(view["title"], 24, plain=True, in_bytes=False)
    _check_blocks(view["blocks"], 100, ("section", "context", "input"))
    if any(block["type"] == "input" for block in view["blocks"]):
        require("submit" in view, "a modal with an input has no submit label")
        _text(view["submit"], 24, plain=True, in_bytes=False)
    require(len(view.get("callback_id", "")) <= 255, "callback_id is too long")
    require(len(view.get("private_metadata", "")) <= 3000, "private_metadata is too long")


def _keys(thing, required, optional=""):
    missing = set(required.split()) - set(thing)
    unknown = set(thing) - set(f"{required} {optional}".split())
    require(not missing and not unknown, f"{thing.get('type')} lacks {missing}, has {unknown}")


def _sized(things, most, what):
    require(1 <= len(things) <= most, f"{what}: {len(things)} is not within 1 to {most}")


def _unique(things, what):
    require(len(set(things)) == len(things), f"{what} is repeated: {things}")


def _text(text, longest, plain=False, in_bytes=True):
    if plain or text["type"] != "mrkdwn":
        require(text["type"] == "plain_text", f"{text['type']} where plain_text belongs")
        _keys(text, "type text", "emoji")
    else:
        _keys(text, "type text", "verbatim")
    _sized(text["text"].encode() if in_bytes else text["text"], longest, "the length of a text")


def _check_blocks(blocks, most, kinds):
    require(len(blocks) <= most, f"{len(blocks)} blocks")
    ids = [block["block_id"] for block in blocks if "block_id" in block]
    _unique(ids, "a block_id")
    for block_id in ids:
        _sized(block_id, 255, "the length of a block_id")
    for block in blocks:
        require(block["type"] in kinds, f"a block of type {block['type']}")
        _BLOCKS[block["type"]](block)


def _section(block):
    _keys(block, "type text", "block_id expand")
    _text(block["text"], 3000)


def _context(block):
    _keys(block, "type elements", "block_id")
    _sized(block["elements"], 10, "a context's elements")
    for element in block["elements"]:
        _text(element, 3000)


def _actions(block):
    _keys(block, "type elements", "block_id")
    _sized(block["elements"], 25, "an actions block's elements")
    _unique([element["action_id"] for element in block["elements"]], "an action_id")
    for element in block["elements"]:
        require(element["type"] != "file_input", "a file input outside an input block")
        _element(element)


def _input(block):
    _keys(block, "type label element", "block_id hint optional")
    for name in {"label", "hint"} & set(block):
        _text(block[name], 2000, plain=True)
    require(block["element"]["type"] != "button", "a button in an input block")
    _element(block["element"])


def _rich_text(block):
    _keys(block, "type elements", "block_id")
    for part in block["elements"]:
        require(part["type"] in ("rich_text_section", "rich_text_preformatted"), part["type"])
        require(part["elements"], "empty rich text")
        for element in part["elements"]:
            _keys(element, *_RICH[element["type"]])
            require(element.get("text") != "", "an empty run of rich text")


def _element(element):
    require(element["type"] in _ELEMENTS, f"an element of type {element['type']}")
    required, optional = _ELEMENTS[element["type"]]
    _keys(element, f"type action_id {required}", optional)
    _sized(element["action_id"], 255, "the length of an action_id")
    require(element.get("style", "primary") in ("primary", "danger"), "an unknown style")
    for name, longest in (("text", 75), ("placeholder", 150)):
        if name in element:
            _text(element[name], longest, plain=True)
    for name, most in (("value", 2000), ("initial_value", 3000), ("initial_options", 100)):
        if name in element:
            _sized(element[name], most, name)
    for chosen in element.get("initial_users", []) + element.get("initial_conversations", []):
        require(re.fullmatch(r"[UWCG][A-Z0-9]+", chosen), f"{chosen!r} is not an id")
    require(1 <= element.get("max_files", 10) <= 10, "max_files is not within 1 to 10")
    if "options" in element:
        _options(element)


def _options(element):
    options = element["options"]
    _sized(options, 100, "a select's options")
    _unique([option["value"] for option in options], "an option's value")
    for option in options:
        _keys(option, "text value")
        _text(option["text"], 75, plain=True)
        _sized(option["value"], 75, "the length of an option's value")
    initial = element.get("initial_options", [element.get("initial_option", options[0])])
    require(all(option in options for option in initial), "an initial option is not on offer")


_BLOCKS = {
    "section": _section,
    "context": _context,
    "actions": _actions,
    "input": _input,
    "rich_text": _rich_text,
}
_ELEMENTS = {
    "button": ("text", "value style"),
    "file_input": ("", "filetypes max_files"),
    "static_select": ("options", "placeholder initial_option"),
    "multi_static_select": ("options", "placeholder initial_options"),
    "multi_users_select": ("", "placeholder initial_users"),
    "multi_conversations_select": (
        "",
        "placeholder initial_conversations filter max_selected_items",
    ),
    "plain_text_input": ("", "placeholder initial_value multiline max_length"),
}
_RICH = {
    "text": ("type text", "style"),
    "user": ("type user_id", "style"),
    "channel": ("type channel_id", "style"),
    "date": ("type timestamp format", "fallback"),
    "link": ("type url", "text style"),
}
