"""What Discord refuses in a payload, and a few things that we never want to send."""

import re

from discord import Locale

from tests.fakes.discord.posted import (
    COMPONENTS_V2,
    CONTAINER,
    FILE,
    GALLERY,
    PRIVATE,
    ROW,
    TEXT,
    components_in,
    edited,
    is_v2,
    texts_in,
)


class Invalid(Exception):
    pass


def require(condition, problem):
    if not condition:
        raise Invalid(problem)


def sized(node, key, longest, shortest=1):
    value = node.get(key, "")
    require(isinstance(value, str), f"{key} is no string")
    require(shortest <= len(value) <= longest, f"{key} has {len(value)} characters: {value[:60]!r}")
    return len(value)


def localized(node, key):
    """Only the longest of its languages counts towards a command's size."""
    texts = node.get(f"{key}_localizations", {})
    require(texts.keys() <= {each.value for each in Locale}, f"unknown locales in {list(texts)}")
    return max([sized(node, key, 100), *(sized(texts, code, 100) for code in texts)])


def only(node, keys):
    require(not (unknown := node.keys() - set(keys.split())), f"unknown keys {unknown}")


def distinct(values, what):
    require(len(set(values)) == len(values), f"repeated {what} in {values}")


def check_message(body, files, before=None):
    """Check a new message, or an edit of the message whose body is `before`."""
    parts = "content embeds components attachments"
    only(body, f"{parts} allowed_mentions flags nonce enforce_nonce tts")
    require("allowed_mentions" in body, "no allowed_mentions")
    distinct(body["allowed_mentions"].get("users", []), "allowed user")
    sized(body, "nonce", 25, 0)
    require(not body.get("flags", 0) & ~(PRIVATE | COMPONENTS_V2), "unknown flags")
    after = edited(before, body) if before else body
    require(is_v2(after) or not is_v2(before or {}), "a switch back from Components V2")
    (_check_v2 if is_v2(after) else _check_classic)(after, files)
    components = list(components_in(after))
    distinct([each["custom_id"] for each in components if "custom_id" in each], "custom_id")
    distinct([each["id"] for each in components if each.get("id")], "component id")
    listed = [each["filename"] for each in after.get("attachments", [])]
    require(listed == list(files), f"attachments {listed} are not the files {list(files)}")
    require(sum(map(len, files.values())) <= 10 * 2**20, "files past 10 MiB")


def check_modal(modal):
    only(modal, "custom_id title components")
    sized(modal, "custom_id", 100)
    sized(modal, "title", 45)
    require(1 <= len(modal["components"]) <= 5, "a modal holds 1 to 5 components")
    for label in modal["components"]:
        only(label, "type label description component")
        require(label["type"] == 18, "an input outside a label")
        sized(label, "label", 45)
        sized(label, "description", 100, 0)
        _check_input(label["component"])
    distinct([label["component"]["custom_id"] for label in modal["components"]], "custom_id")


def check_choices(choices):
    require(len(choices) <= 25, "more than 25 choices")
    for choice in choices:
        only(choice, "name name_localizations value")
        localized(choice, "name")
        sized(choice, "value", 100)


def check_commands(commands):
    require(len(commands) <= 100, "more than 100 commands")
    distinct([command["name"] for command in commands], "command")
    for command in commands:
        where = "contexts integration_types nsfw dm_permission default_member_permissions"
        only(command, f"type name description description_localizations options {where}")
        require(_check_node(command, (1, 2, 3, 6, 11)) <= 8000, "a command past 8,000 characters")


def check_application(body):
    only(body, "integration_types_config")
    only(body["integration_types_config"], "0 1")
    for context, config in body["integration_types_config"].items():
        only(config, "oauth2_install_params")
        params = config["oauth2_install_params"]
        only(params, "scopes permissions")
        scopes, permissions = params["scopes"], params["permissions"]
        allowed = {"applications.commands", "bot"} if context == "0" else {"applications.commands"}
        require(scopes and set(scopes) <= allowed, f"the scopes {scopes}")
        distinct(scopes, "scope")
        require(isinstance(permissions, int) and permissions >= 0, "permissions are no bit set")
        require("bot" in scopes or not permissions, "permissions without the scope bot")


def _check_v2(body, files):
    require(body.get("content") is None, "content beside Components V2")
    require(not body.get("embeds"), "embeds beside Components V2")
    require(1 <= (count := len(list(components_in(body)))) <= 40, f"{count} components")
    require((size := sum(map(len, texts_in(body)))) <= 4000, f"{size} characters of text")
    urls = [url for each in body["components"] for url in _check_component(each)]
    uploads = [f"attachment://{name}" for name in files]
    require(urls == uploads, f"the components show {urls}, and the files are {list(files)}")


def _check_component(component, is_nested=False):
    """Check a component of a V2 message, and list the addresses of the files that it shows."""
    kind = component["type"]
    if kind == CONTAINER and not is_nested:
        only(component, "type id accent_color spoiler components")
        require(0 <= (component.get("accent_color") or 0) <= 0xFFFFFF, "an accent is no colour")
        require(component["components"], "an empty container")
        return [url for each in component["components"] for url in _check_component(each, True)]
    if kind == GALLERY:
        only(component, "type id items")
        require(1 <= len(component["items"]) <= 10, "a gallery holds 1 to 10 pictures")
        for item in component["items"]:
            only(item, "media description spoiler")
            sized(item, "description", 1024)
        return [item["media"]["url"] for item in component["items"]]
    if kind == FILE:
        only(component, "type id file spoiler")
        url = component["file"]["url"]
        require(re.fullmatch(r"attachment://[-\w.]+", url, re.ASCII), f"the file {url!r}")
        return [url]
    if kind == TEXT:
        only(component, "type id content")
        require(component["content"].strip(), "an empty text")
    else:
        _check_row(component)
    return []


def _check_classic(body, files):
    """Check a message without Components V2: a ping, or any message of the last release."""
    content, embeds = body.get("content") or "", body.get("embeds", [])
    rows = body.get("components", [])
    require(len(content) <= 2000, f"content has {len(content)} characters")
    require(content.strip() or embeds or rows or files, "an empty message")
    require(len(embeds) <= 10, "more than 10 embeds")
    require(sum(_check_embed(embed, files) for embed in embeds) <= 6000, "embeds past 6,000")
    require(len(rows) <= 5, "more than 5 rows")
    for row in rows:
        _check_row(row)


def _check_embed(embed, files):
    only(embed, "type title description color image flags")
    if "image" in embed:
        require(embed["image"]["url"].removeprefix("attachment://") in files, "a missing image")
    length = sized(embed, "title", 256, 0) + sized(embed, "description", 4096, 0)
    require(length or "image" in embed, "an empty embed")
    return length


def _check_row(row):
    require(row["type"] == ROW, f"a component of type {row['type']} where a row belongs")
    kinds = [each["type"] for each in row["components"]]
    require(kinds == [3] or (set(kinds) == {2} and len(kinds) <= 5), f"a row of types {kinds}")
    for control in row["components"]:
        sized(control, "custom_id", 100)
        if control["type"] == 3:
            _check_select(control)
        else:
            only(control, "type custom_id label style disabled")
            sized(control, "label", 80)
            require(control["style"] in (1, 2, 3, 4), "an unknown button style")


def _check_input(field):
    sized(field, "custom_id", 100)
    if field["type"] == 4:
        only(field, "type custom_id style required value")
        sized(field, "value", 4000, 0)
        return
    require(field.get("min_values", 1) or field.get("required") is False, "required, yet min 0")
    if field["type"] == 3:
        _check_select(field)
    else:
        only(field, "type custom_id required min_values max_values default_values channel_types")
        require(field["type"] in (5, 6, 8), "an unknown input")
        picked, most = len(field.get("default_values", [])), field.get("max_values", 1)
        require(picked <= most <= 25, "too many default values")


def _check_select(select):
    only(select, "type custom_id options placeholder required min_values max_values disabled")
    sized(select, "placeholder", 150, 0)
    options, most = select["options"], select.get("max_values", 1)
    require(1 <= most <= len(options) <= 25, f"a select of {len(options)} options")
    require(sum(option.get("default", False) for option in options) <= most, "too many defaults")
    distinct([option["value"] for option in options], "option")
    for option in options:
        only(option, "label value default")
        sized(option, "label", 100)
        sized(option, "value", 100)


def _check_node(node, child_types):
    """Check a command or an option, and count its characters."""
    require(re.fullmatch("[-_a-z0-9]{1,32}", node["name"]), f"the name {node['name']!r}")
    length = len(node["name"]) + localized(node, "description")
    choices, options = node.get("choices", []), node.get("options", [])
    check_choices(choices)
    require(not (choices and node.get("autocomplete")), "both choices and autocomplete")
    require(len(options) <= 25, f"more than 25 options under {node['name']}")
    distinct([option["name"] for option in options], "option")
    required = [option.get("required", False) for option in options]
    require(required == sorted(required, reverse=True), "a required option after an optional one")
    for option in options:
        texts = "name description description_localizations"
        only(option, f"type {texts} options required choices autocomplete")
        require(option["type"] in child_types, f"{option['name']} is nested too deep")
        length += _check_node(option, {1: (3, 6, 11), 2: (1,)}.get(option["type"], ()))
    return length + sum(localized(each, "name") + len(each["value"]) for each in choices)
