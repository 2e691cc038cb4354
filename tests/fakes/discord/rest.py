"""The HTTP routes. Each handler takes the body, the files and the path's parameters."""

import base64
import json
import re
import time

from tests.fakes.discord import limits
from tests.fakes.discord.limits import require
from tests.fakes.discord.posted import PRIVATE, Posted, edited
from tests.fakes.discord.world import APPLICATION_ID, Refusal, new_id

DEADLINE_SECONDS = 3
TOKEN_SECONDS = 15 * 60
ROUTES = (
    ("GET", "/users/@me", "me"),
    ("GET", "/users/{user}", "user"),
    ("GET", "/gateway/bot", "session_limit"),
    ("GET", "/oauth2/applications/@me", "application"),
    ("PATCH", "/applications/@me", "edit_application"),
    ("GET", f"/applications/{APPLICATION_ID}/commands", "list_commands"),
    ("PUT", f"/applications/{APPLICATION_ID}/commands", "sync_commands"),
    ("GET", f"/applications/{APPLICATION_ID}/emojis", "list_emojis"),
    ("POST", f"/applications/{APPLICATION_ID}/emojis", "upload_emoji"),
    ("POST", "/interactions/{interaction}/{token}/callback", "callback"),
    ("POST", f"/webhooks/{APPLICATION_ID}/{{token}}", "follow_up"),
    ("PATCH", f"/webhooks/{APPLICATION_ID}/{{token}}/messages/@original", "edit_original"),
    ("GET", "/channels/{channel}", "channel"),
    ("POST", "/channels/{channel}/messages", "post"),
    ("PATCH", "/channels/{channel}/messages/{message}", "edit"),
    ("DELETE", "/channels/{channel}/messages/{message}", "delete"),
    ("GET", "/guilds/{guild}", "guild"),
    ("GET", "/guilds/{guild}/channels", "guild_channels"),
    ("GET", "/guilds/{guild}/members/{user}", "member"),
    ("PUT", "/guilds/{guild}/members/{user}/roles/{role}", "give_role"),
    ("DELETE", "/guilds/{guild}/members/{user}/roles/{role}", "take_role"),
)
_RESPONSES_BY_INTERACTION = {2: (4, 5, 9), 3: (4, 5, 6, 7, 9), 4: (8,), 5: (4, 5, 6, 7)}


class Rest:
    def __init__(self, fake):
        self._fake = fake

    def me(self, body, files):
        return self._fake.bot

    def user(self, body, files, user):
        directory = self._fake.directory
        if user not in directory.names:
            raise Refusal(404, 10013, "Unknown User")
        return directory.user(directory.names[user])

    def session_limit(self, body, files):
        gateway = self._fake.gateway
        limit = {"total": 1000, "remaining": gateway.logins_left, "max_concurrency": 1}
        limit["reset_after"] = round(gateway.seconds_to_renewal * 1000)
        return {"url": self._fake.gateway_url, "shards": 1, "session_start_limit": limit}

    def application(self, body, files):
        contexts = {"0": {"oauth2_install_params": self._fake.install_params}}
        if self._fake.has_user_install:
            params = {"scopes": ["applications.commands"], "permissions": "0"}
            contexts["1"] = {"oauth2_install_params": params}
        return {
            "id": self._fake.application_id,
            "name": "Upcard",
            "description": "",
            "icon": None,
            "bot_public": True,
            "bot_require_code_grant": False,
            "owner": self._fake.directory.user("you"),
            "verify_key": "",
            "interactions_endpoint_url": self._fake.interactions_endpoint_url,
            "integration_types_config": contexts,
        }

    def edit_application(self, body, files):
        """An installation context that the body leaves out is turned off."""
        limits.check_application(body)
        contexts = body["integration_types_config"]
        params = contexts["0"]["oauth2_install_params"]
        self._fake.install_params = params | {"permissions": str(params["permissions"])}
        self._fake.has_user_install = "1" in contexts
        return self.application(None, {})

    def list_commands(self, body, files, with_localizations="false"):
        commands = self._fake.commands
        return commands if with_localizations == "true" else _unlocalized(commands)

    def sync_commands(self, body, files):
        limits.check_commands(body)
        added = {"application_id": self._fake.application_id, "default_member_permissions": None}
        ids = {command["name"]: command["id"] for command in self._fake.commands}
        self._fake.commands = [
            _as_stored(command) | added | {"id": ids.get(command["name"]) or new_id()}
            for command in body
        ]
        return self._fake.commands

    def list_emojis(self, body, files):
        return {"items": [{"id": id_, "name": name} for name, id_ in self._fake.emojis.items()]}

    def upload_emoji(self, body, files):
        require(re.fullmatch(r"\w{2,32}", body["name"]), "an emoji's name")
        png = base64.b64decode(body["image"].removeprefix("data:image/png;base64,"))
        require(png.startswith(b"\x89PNG") and len(png) <= 256 * 1024, "an emoji's image")
        if body["name"] in self._fake.emojis:
            raise Refusal(400, 50035, "The name is taken")
        self._fake.emojis[body["name"]] = new_id()
        return {"id": self._fake.emojis[body["name"]], "name": body["name"]}

    def callback(self, body, files, interaction, token, with_response=False):
        exchange = self._fake.exchanges.get(token)
        if not exchange or exchange.id != interaction:
            raise Refusal(404, 10062, "Unknown interaction")
        if exchange.is_expired:
            raise self._dead(exchange, 404, 10062, "Unknown interaction")
        if exchange.response:
            self._blame(exchange, "a second first response")
            raise Refusal(400, 40060, "Interaction has already been acknowledged.")
        seconds = time.monotonic() - exchange.sent_at
        if seconds > DEADLINE_SECONDS:
            self._blame(exchange, f"answered after {seconds:.1f} s")
            raise self._dead(exchange, 404, 10062, "Unknown interaction")
        self._respond(exchange, body["type"], body.get("data", {}), files)
        exchange.response, exchange.seconds_to_answer = body["type"], seconds
        exchange.answered.set()
        if not with_response:
            return None
        resource = {"type": body["type"], "message": exchange.original.payload(self._fake.bot)}
        return {"interaction": {"id": interaction, "type": exchange.type}, "resource": resource}

    def follow_up(self, body, files, token):
        exchange = self._answered(token)
        require(not exchange.is_thinking, "a follow-up while the placeholder is still thinking")
        self._check_message(body, files)
        return self._show(exchange, body, files).payload(self._fake.bot)

    def edit_original(self, body, files, token):
        exchange = self._answered(token)
        self._check_message(body, files, exchange.original)
        self._rewrite(exchange, body, files)
        exchange.is_thinking = False
        return exchange.original.payload(self._fake.bot)

    def channel(self, body, files, channel):
        place = self._visible(channel)
        return place.payload() | {"guild_id": self._fake.directory.id("server", place.server)}

    def post(self, body, files, channel):
        fake, place = self._fake, self._visible(channel)
        self._check_message(body, files)
        require(not body.get("flags", 0) & PRIVATE, "a private post")
        if place.is_locked:
            raise Refusal(403, 160005, "Thread is locked")
        rights = place.permissions
        lacks_extras = (body.get("embeds") and not rights.embed_links) or (
            files and not rights.attach_files
        )
        if lacks_extras or not place.may_send:
            raise Refusal(403, 50013, "Missing Permissions")
        place.is_archived = False
        nonce = body.get("nonce") if body.get("enforce_nonce") else None
        posted = fake.nonces.get(nonce) or fake.keep(Posted(new_id(), place, body, files))
        if posted.is_deleted:
            raise Refusal(404, 10008, "Unknown Message")
        if nonce:
            fake.nonces[nonce] = posted
        return posted.payload(fake.bot)

    def edit(self, body, files, channel, message):
        self._check_message(body, files, self._fake.find_message(message))
        posted = self._public(channel, message)
        if posted.is_old:
            raise Refusal(429, 30046, "Maximum number of edits to messages older than 1 hour")
        self._change(posted, body, files)
        return posted.payload(self._fake.bot)

    def delete(self, body, files, channel, message):
        self._fake.delete_message(self._public(channel, message).id)

    def guild(self, body, files, guild):
        return self._joined(guild).payload()

    def guild_channels(self, body, files, guild):
        return self._joined(guild).channels_payload()

    def member(self, body, files, guild, user):
        server = self._joined(guild)
        return server.member_payload(server.find_member(user))

    def give_role(self, body, files, guild, user, role):
        server = self._joined(guild)
        server.held[server.find_member(user)].add(server.find_role_in_reach(role))

    def take_role(self, body, files, guild, user, role):
        server = self._joined(guild)
        server.held[server.find_member(user)].discard(server.find_role_in_reach(role))

    def _joined(self, guild):
        if guild not in self._fake.guilds:
            raise Refusal(404, 10004, "Unknown Guild")
        return self._fake.guild(self._fake.directory.names[guild])

    def _respond(self, exchange, kind, data, files):
        require(kind in _RESPONSES_BY_INTERACTION[exchange.type], f"response type {kind} here")
        require(kind not in (6, 7) or exchange.original, f"response type {kind} with no message")
        if kind in (4, 7):
            self._check_message(data, files, exchange.original if kind == 7 else None)
        require(kind != 5 or data in ({}, {"flags": PRIVATE}), "a deferral can only be private")
        if kind in (4, 5):
            exchange.original = self._show(exchange, data, files)
            exchange.is_thinking = kind == 5
        elif kind == 7:
            self._rewrite(exchange, data, files)
        elif kind == 8:
            limits.check_choices(data["choices"])
            exchange.choices = data["choices"]
        elif kind == 9:
            limits.check_modal(data)
            exchange.modal, exchange.original = data, None

    def _show(self, exchange, body, files):
        is_private = bool(body.get("flags", 0) & PRIVATE)
        posted = self._fake.keep(Posted(new_id(), exchange.channel, body, files, is_private))
        if is_private:
            exchange.shown.append(posted)
        return posted

    def _rewrite(self, exchange, body, files):
        posted = exchange.original
        if not posted or posted.is_deleted:
            raise Refusal(404, 10008, "Unknown Message")
        self._change(posted, body, files)
        if posted.is_private and posted not in exchange.shown:
            exchange.shown.append(posted)

    def _change(self, posted, body, files):
        if posted.channel.is_deleted:
            raise Refusal(404, 10003, "Unknown Channel")
        if posted.channel.is_archived:
            raise Refusal(400, 50083, "Thread is archived")
        posted.body = edited(posted.body, body)
        if "attachments" in body:
            posted.files = files
        if not posted.is_private:
            self._fake.on_draw(posted)

    def _answered(self, token):
        exchange = self._fake.exchanges.get(token)
        if not exchange:
            raise Refusal(404, 10015, "Unknown Webhook")
        if time.monotonic() - exchange.sent_at > TOKEN_SECONDS:
            self._blame(exchange, "a token used after 15 minutes")
            exchange.is_expired = True
        if exchange.is_expired or exchange.is_dead:
            raise self._dead(exchange, 401, 50027, "Invalid Webhook Token")
        if not exchange.response:
            self._blame(exchange, "a token used before the first response")
            raise Refusal(404, 10015, "Unknown Webhook")
        return exchange

    def _visible(self, channel):
        fake, place = self._fake, self._fake.channels.get(channel)
        if not place or place.is_deleted:
            raise Refusal(404, 10003, "Unknown Channel")
        is_member = fake.directory.id("server", place.server) in fake.guilds
        if not is_member or place.shuts_bot_out or not place.permissions.view_channel:
            raise Refusal(403, 50001, "Missing Access")
        return place

    def _public(self, channel, message):
        if posted := self._visible(channel).messages.get(message):
            return posted
        raise Refusal(404, 10008, "Unknown Message")

    def _check_message(self, body, files, replaced=None):
        limits.check_message(body, files, replaced and replaced.body)
        if files and not self._fake.takes_uploads:
            raise Refusal(403, 400001, "Access to file uploads has been limited for this guild")
        if self._fake.blocked_word and self._fake.blocked_word in json.dumps(body):
            raise Refusal(400, 200000, "Message was blocked by automatic moderation")

    def _dead(self, exchange, *refusal):
        if exchange.is_dead:
            self._fake.violations.append(f"interaction {exchange.id}: a dead token used again")
        exchange.is_dead = True
        return Refusal(*refusal)

    def _blame(self, exchange, problem):
        if not exchange.is_excused:
            self._fake.violations.append(f"interaction {exchange.id}: {problem}")


def _unlocalized(part):
    if isinstance(part, dict):
        return {k: _unlocalized(v) for k, v in part.items() if not k.endswith("_localizations")}
    return list(map(_unlocalized, part)) if isinstance(part, list) else part


def _as_stored(node):
    """Discord leaves out what is false or empty."""
    stored = {key: value for key, value in node.items() if value}
    if "options" in stored:
        stored["options"] = [_as_stored(option) for option in stored["options"]]
    return stored
