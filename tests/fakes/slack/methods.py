"""What each Web API method and each response URL does. A method's name has _ for its dots."""

import json
import time

from tests.fakes.slack.block_kit import check_message, check_view, require
from tests.fakes.slack.world import Names, Posted, SlackError

DEADLINE_SECONDS = 3


class Methods:
    def __init__(self, slack):
        self._slack = slack
        self._uploads = {}

    def auth_test(self, workspace, body):
        organisation = workspace.organisation
        return {
            **({"enterprise_id": Names.id("E", organisation)} if organisation else {}),
            "team": workspace.name,
            "team_id": workspace.id,
            "url": f"https://{workspace.name}.slack.test/",
            "user_id": Names.id("U", "upcard"),
            "bot_id": Names.id("B", "upcard"),
        }

    def users_info(self, workspace, body):
        name = Names.of(body["user"])
        if name is None:
            raise SlackError("user_not_found")
        user = {
            "id": body["user"],
            "team_id": self._slack.team_of(body["user"], workspace),
            "is_admin": name in self._slack.admins,
            "is_owner": name in self._slack.owners,
            "deleted": name in self._slack.deactivated,
            "is_bot": name in ("robot", "upcard"),
        }
        if body.get("include_locale") == "true" and name not in self._slack.outsiders:
            user["locale"] = self._slack.locales.get(name, "en-US")
        account = self._slack.grid.get(name)
        return {"user": account.describe(user) if account else user}

    def chat_postMessage(self, workspace, body):  # noqa: N802
        check_message(body)
        channel = _open_channel(workspace, body["channel"])
        ts = self._slack.next_ts()
        channel.messages[ts] = Posted(ts, body, body)
        self._slack.on_post(channel, channel.messages[ts])
        if self._slack.is_forgetful and len(channel.messages) > 5:
            del channel.messages[next(iter(channel.messages))]
        return {"channel": channel.id, "ts": ts}

    def chat_update(self, workspace, body):
        check_message(body)
        self._rewrite(_open_channel(workspace, body["channel"]), body["ts"], body)
        return {"channel": body["channel"], "ts": body["ts"]}

    def chat_delete(self, workspace, body):
        if not _open_channel(workspace, body["channel"]).messages.pop(body["ts"], None):
            raise SlackError("message_not_found")
        return {}

    def chat_postEphemeral(self, workspace, body):  # noqa: N802
        check_message(body)
        _open_channel(workspace, body["channel"])
        exchange = self._slack.latest.get((workspace.id, body["user"]))
        if exchange is None:
            raise SlackError("user_not_in_channel")
        exchange.private[ts := self._slack.next_ts()] = body
        return {"message_ts": ts}

    def views_open(self, workspace, body):
        check_view(body["view"])
        elements = [block.get("element", {}).get("type") for block in body["view"]["blocks"]]
        if "file_input" in elements and "files:read" not in workspace.scopes:
            self._slack.refuse("invalid_arguments", "a file input without the scope files:read")
        exchange = self._slack.triggers.get(body["trigger_id"])
        if exchange is None or exchange.workspace is not workspace:
            self._slack.refuse("invalid_trigger_id", "views.open with an unknown trigger")
        if exchange.view:
            problem = "a trigger was used twice"
            self._slack.refuse("exchanged_trigger_id", problem, excused=exchange.is_repeated)
        if time.monotonic() - exchange.sent_at > DEADLINE_SECONDS:
            problem = "a modal was opened after 3 s"
            self._slack.refuse("expired_trigger_id", problem, excused=self._slack.allows_lateness)
        exchange.view = body["view"]
        return {"view": body["view"]}

    def conversations_open(self, workspace, body):
        return {"channel": {"id": "D" + body["users"][1:]}}

    def files_getUploadURLExternal(self, workspace, body):  # noqa: N802
        require(int(body["length"]) > 0, "an empty upload")
        file_id = "F" + self._slack.next_ts().replace(".", "")
        self._uploads[file_id] = {"name": body["filename"], "length": int(body["length"])}
        return {"file_id": file_id, "upload_url": f"{self._slack.url}/upload/{file_id}"}

    def upload(self, file_id, content):
        require(len(content) == self._uploads[file_id]["length"], "an upload of the wrong length")
        self._uploads[file_id]["content"] = content
        return {}

    def files_completeUploadExternal(self, workspace, body):  # noqa: N802
        require(body["channel_id"].startswith("D"), "a file was shared outside a direct message")
        exchange = self._slack.latest[workspace.id, "U" + body["channel_id"][1:]]
        files = json.loads(body["files"])
        for file in files:
            upload = self._uploads.pop(file["id"])
            exchange.files[upload["name"]] = upload["content"]
        return {"files": files}

    def respond(self, url, body):
        check_message(body)
        self._spend(url)
        exchange = url.exchange
        # Left out, `replace_original` can overwrite the message that was clicked.
        require("replace_original" in body, "a response does not say whether it replaces")
        if not body["replace_original"]:
            require(body.get("response_type") == "ephemeral", "a response is not private")
            exchange.private[self._slack.next_ts()] = body
        elif url.is_private:
            exchange.private[url.ts] = body
        else:
            require(url.ts, "a command's response URL has no message to replace")
            _check_usable(exchange.channel)
            self._rewrite(exchange.channel, url.ts, body)
        return {}

    def _spend(self, url):
        url.uses += 1
        if url.was_cut_short or time.monotonic() - url.issued_at > 30 * 60:
            self._slack.refuse(
                "expired_url", "a response URL is too old", excused=url.was_cut_short
            )
        if url.uses > 5:
            problem = "a response URL was used six times"
            self._slack.refuse("used_url", problem, excused=url.exchange.is_repeated)

    def _rewrite(self, channel, ts, body):
        if ts not in channel.messages:
            raise SlackError("message_not_found")
        channel.messages[ts].payload = body
        self._slack.on_rewrite(channel, channel.messages[ts])


def _check_usable(channel):
    if channel is None or channel.is_deleted:
        raise SlackError("channel_not_found")
    if channel.is_archived:
        raise SlackError("is_archived")
    if channel.error:
        raise SlackError(channel.error)


def _open_channel(workspace, channel_id):
    channel = workspace.channels.get(channel_id)
    _check_usable(channel)
    if not channel.has_bot:
        raise SlackError("channel_not_found" if channel.is_direct else "not_in_channel")
    return channel
