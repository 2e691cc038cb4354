"""One command, click or submitted form, and Slack's ways to answer it."""

import asyncio
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from adapters.slack import people
from adapters.slack.blocks import plain, render
from adapters.slack.markup import Json, mentions_in
from adapters.slack.modals import modal
from adapters.slack.origin import Origin
from adapters.slack.private_answer import PrivateAnswer
from adapters.slack.sockets import fits_acknowledgement
from adapters.slack.workspaces import Workspace
from core.chat.deadline import Deadline
from core.chat.form import Form
from core.chat.message import Mention, Message, Note, clip
from core.chat.platform import Interaction, Rights, Throttled, Undelivered
from core.chat.text.languages import LOCALES
from core.house.model.place import Place

# An id must have a digit, or it could be a name, such as Wilhelmina.
_PERSON_ID = re.compile(r"[UW](?=\D*\d)[A-Z\d]{8,20}", re.ASCII | re.IGNORECASE)
USES_FOR_ANSWERS = 2
LONGEST_ERROR = 1500
"""The most characters in an error shown on a form's field.

A character may take twelve bytes as JSON, and the error must fit an acknowledgement.
"""


class SlackInteraction(Interaction):
    def __init__(
        self,
        workspace: Workspace,
        origin: Origin,
        trigger_id: str,
        person: str,
        deadline: Deadline,
        *,
        is_command: bool = False,
        fields: Collection[str] = (),
        files: Mapping[str, str] | None = None,
        pressed_at: float | None = None,
    ) -> None:
        self.id = trigger_id
        self.place = Place(workspace.server, origin.channel)
        self.person = person
        self.message_id = origin.message_id
        self.can_post: bool | None = None
        self.pressed_at = pressed_at
        self.deadline: Deadline = deadline
        self.locale = self.server_locale = ""
        self.acknowledgement: asyncio.Future[Json | None] = asyncio.Future()
        """Gives the acknowledgement's payload, or None if the acknowledgement is withheld."""
        self.was_turned_away = False
        self._workspace = workspace
        self._origin = origin
        self._is_command = is_command
        self._fields = fields
        self._file_addresses = files or {}
        if origin.is_public and origin.message_id:
            origin.url = workspace.edits.lend(origin.channel, origin.message_id, origin.url)
        origin.url.reserved = USES_FOR_ANSWERS
        if origin.is_direct:
            workspace.api.direct_channels[origin.channel] = None

    def acknowledge(self, payload: Json | None = None) -> bool:
        """Acknowledge the interaction, with an optional payload, and return True.

        Return False if it is already acknowledged, or if the payload is too large.
        """
        if self.acknowledgement.done() or (payload and not fits_acknowledgement(payload)):
            return False
        self.acknowledgement.set_result(payload or {})
        self.deadline.acknowledged(self.deadline.age)  # Slack never confirms receipt.
        return True

    def end(self) -> None:
        """Acknowledge if nothing has, and free the response URL's reserved uses for edits."""
        self.acknowledge()
        self._origin.url.reserved = 0

    def has_moved_on(self, message_id: str) -> bool:
        """True for a typed command, since its sender may not have the buttons in view.

        This is a guess, since reading the channel would take another OAuth scope.
        """
        return self._is_command

    async def defer(self) -> None:
        self.acknowledge()

    async def finish(self, receipt: Callable[[], Message]) -> None:
        self.acknowledge()

    async def reply(self, message: Message) -> None:
        await self._send_privately(await self._render_privately(message))

    async def reply_at_once(self, message: Message) -> None:
        payload = await self._render_privately(message)
        if self._acknowledge_with_reply(payload):
            return
        self.acknowledge()
        if not await self._workspace.outbox.send_at_once(self._answer(payload)):
            raise Throttled("the channel is rate limited")

    async def refuse(self, message: Message, field: str | None = None) -> None:
        if not self._acknowledge_with_error(message, field):
            await self.reply(message)

    async def refuse_briefly(self, message: Message) -> None:
        """Refuse in the acknowledgement or by one request. Failing both, Slack shows an error."""
        if self._turn_away_in_acknowledgement(message):
            return
        payload = render(message, self._workspace.dialect.in_private())
        if not await self._workspace.outbox.send_refusal(self._answer(payload)):
            self._withhold_acknowledgement()

    def drop(self, message: Message) -> None:
        if not self._turn_away_in_acknowledgement(message):
            self._withhold_acknowledgement()

    async def replace(self, message: Message) -> None:
        origin, workspace = self._origin, self._workspace
        if origin.is_public and origin.message_id:
            self.acknowledge()
            payload = render(message, workspace.dialect)
            await workspace.edits.edit_through(
                origin.url, origin.channel, origin.message_id, payload
            )
        else:
            await self._send_privately(await self._render_privately(message), is_rewrite=True)

    async def open(self, form: Form) -> None:
        self.acknowledge()
        self._keep_url()
        api, metadata = self._workspace.api, replace(self._origin, locale=self.locale).pack()
        view = modal(form, metadata, takes_files="files:read" in api.scopes)
        await api.call("views.open", trigger_id=self.id, view=view)

    async def rights(self) -> Rights:
        if self.person in self._workspace.non_admins:
            return Rights(False)
        is_admin = await people.is_admin(self._workspace, self.person)
        if not is_admin:
            self._workspace.non_admins[self.person] = None
        return Rights(is_admin)

    def mentions(self, text: str) -> list[Mention]:
        return mentions_in(text)

    def read_id(self, text: str) -> str | None:
        return text.upper() if _PERSON_ID.fullmatch(text) else None

    async def is_person(self, person: str) -> bool:
        return await people.is_person(self._workspace, person)

    async def has_account(self, person: str) -> bool:
        return await people.has_account(self._workspace, person)

    async def read_file(self, reference: str, limit_bytes: int) -> bytes | None:
        """Download a file uploaded in the submitted form; None if the form has no such file."""
        if reference not in self._file_addresses:
            return None
        self.acknowledge()  # A download could outlast the deadline.
        return await self._workspace.api.download(self._file_addresses[reference], limit_bytes)

    def _acknowledge_with_reply(self, payload: Json) -> bool:
        """Answer a command in its acknowledgement. Return False if that cannot be done."""
        return self._is_command and self.acknowledge(payload | {"response_type": "ephemeral"})

    def _acknowledge_with_error(self, message: Message, field: str | None) -> bool:
        """Keep a form open, with an error at `field`. Return False if that cannot be done."""
        if field not in self._fields:
            return False
        error = clip(plain(message, self._workspace.dialect.in_private()), LONGEST_ERROR)
        if is_shown := self.acknowledge({"response_action": "errors", "errors": {field: error}}):
            self._keep_url()
        return is_shown

    def _turn_away_in_acknowledgement(self, message: Message) -> bool:
        """Give the interaction up. Return True if its acknowledgement could carry the message."""
        self.was_turned_away = True
        if self._is_command:
            payload = render(message, self._workspace.dialect.in_private())
            return self._acknowledge_with_reply(payload)
        return self._acknowledge_with_error(message, next(iter(self._fields), None))

    def _withhold_acknowledgement(self) -> None:
        """Have Slack show its own error, where an empty acknowledgement would look like success."""
        if not self.acknowledgement.done():
            self.acknowledgement.set_result(None)

    def _answer(self, payload: Json, *, is_rewrite: bool = False) -> PrivateAnswer:
        return PrivateAnswer(self._workspace.api, self._origin, self.person, payload, is_rewrite)

    async def _send_privately(self, payload: Json, *, is_rewrite: bool = False) -> None:
        if self._acknowledge_with_reply(payload):
            return
        self.acknowledge()
        if not await self._workspace.outbox.send(self._answer(payload, is_rewrite=is_rewrite)):
            self._keep_url()

    async def _render_privately(self, message: Message) -> Json:
        """Render a private message, first sending any attachment by direct message.

        An ephemeral message cannot hold a file.
        """
        if attachment := message.attachment:
            locale = LOCALES[message.locale]
            self.acknowledge()
            try:
                await self._workspace.api.upload(self.person, attachment)
                note = locale.text("I sent you {file} by direct message.", file=attachment.name)
            except Undelivered:
                failure = locale.text("I could not send you {file}.", file=attachment.name)
                note = "" if attachment.is_picture else failure
            message = replace(message, blocks=[*message.blocks, Note([[note]])])
        return render(message, self._workspace.dialect.in_private())

    def _keep_url(self) -> None:
        """Stop edits from spending the response URL, which a form or a queued answer will need.

        A form may be submitted to another process, which would not know of uses spent here.
        """
        origin = self._origin
        if origin.is_public and origin.message_id:
            self._workspace.edits.withdraw(origin.channel, origin.message_id, origin.url)
