"""The solo table: a person's own private table, played from their wallet."""

from collections.abc import Iterable, Sequence

from core.chat.commands.flows.private import PrivateTable
from core.chat.message import Button
from core.chat.text.catalogue import Fact, Phrase
from core.chat.text.facts import chips
from core.chat.views import parts
from core.chat.views.buttons import encode_decision, share_button
from core.chat.views.private import solo_prompt
from core.house.tables.kinds import SOLO
from core.house.tables.snapshot import Snapshot


class SoloTable(PrivateTable):
    kind = SOLO

    def title(self, table: Snapshot) -> str:
        view = table.view
        return parts.title(parts.game_words(view).solo, view.round_number, self.call.locale)

    def prompts(self, table: Snapshot) -> Iterable[Fact]:
        return [solo_prompt(table, self.call.locale)]

    def result_buttons(self, table: Snapshot) -> Sequence[Button]:
        return [share_button(f"solo:{encode_decision(table.view.decision)}", self.call.locale)]

    async def open(self) -> None:
        """Show the solo table. Unless a hand is in play, it first takes this channel's rules."""
        call, table, remarks = self.call, await self.look(), []
        if not (table and table.live_round):
            table = await self.sit_down()
            person, settings = await call.house.wallets.look_up(call.server, call.person)
            remarks.append(Phrase("You have {chips}.", chips=chips(person.funds(settings))))
        await call.reply(self.message(table, self.remarks(remarks)))
