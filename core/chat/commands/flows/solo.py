"""The solo table: a person's own private table, played from their wallet."""

from collections.abc import Iterable, Sequence

from core.chat.commands.flows.private import PrivateTable
from core.chat.commands.flows.review import review_button
from core.chat.dispatch.call import Call
from core.chat.dispatch.newcomers import welcome_words
from core.chat.message import Block, Button, Choice, Menu, Message
from core.chat.text import rule_words
from core.chat.text.catalogue import Fact, Listed, Phrase
from core.chat.text.declined import Declined
from core.chat.text.facts import chips
from core.chat.text.game_words import GAME_WORDS
from core.chat.views import parts
from core.chat.views.buttons import encode_decision, private_buttons, share_button
from core.chat.views.free_chips import CANNOT_PAY, claim_button, ways_to_chips
from core.chat.views.private import private_message, private_prompt
from core.game.actions import Action
from core.game.events import RoundEnded
from core.game.games import GameName
from core.game.records import RoundRecord
from core.game.state import IDLE_SECONDS
from core.house.chips.dailies import FreeChipsStatus
from core.house.model.config import Config
from core.house.model.refusals import NoSolo
from core.house.tables.kinds import SOLO
from core.house.tables.snapshot import Played, Snapshot


class SoloTable(PrivateTable):
    kind = SOLO

    def __init__(self, call: Call) -> None:
        super().__init__(call)
        self._played: Played | None = None

    def title(self, table: Snapshot) -> str:
        view = table.view
        return parts.title(parts.game_words(view).solo, view.round_number, self.call.locale)

    def prompts(self, table: Snapshot) -> Iterable[Fact]:
        return [
            private_prompt(table, Phrase("<b>Your move.</b> Take your time."), self.call.locale)
        ]

    async def act(self, action: Action, stamp: str | None = None) -> Played:
        self._played = await super().act(action, stamp)
        return self._played

    async def open(self) -> None:
        await self.call.reply(await self.message(await self.ready_table()))

    async def ready_table(self) -> Snapshot:
        """Return the table to show. Unless a hand is in play, it takes this channel's rules."""
        table = await self.look()
        return table if table and table.live_round else await self.sit_down()

    async def choose_game(self, game: GameName) -> None:
        """Keep the game for the person's next solo hands, or refuse one that is not on offer."""
        call, config = self.call, await self.call.config()
        if not config.settings.solo:
            raise NoSolo
        if game not in (offered := config.solo_games_at(call.place)):
            raise Declined(
                "{game} is not on offer here. You can play {games}.",
                game=GAME_WORDS[game].name,
                games=Listed([GAME_WORDS[each].name for each in offered], "or"),
            )
        await call.house.profiles.choose_solo_game(call.request.part("game"), game)

    async def show_rules(self) -> None:
        """Show this table's rules, which may be those of another game than the channel's."""
        call, locale, rules = self.call, self.call.locale, await self.rules_in_play()
        edge = (await call.solve(rules)).house_edge
        blocks = rule_words.explained(rules, edge, locale, is_solo=True)
        chart = Button(f"chart:{self.kind}", locale.text("Strategy chart"))
        title = locale.text(GAME_WORDS[rules.game].solo)
        await call.reply(Message(blocks, title, controls=[[chart]]))

    async def is_playing_other_game(self) -> bool:
        """True if the caller is now playing another game solo than this channel's table deals."""
        call, table = self.call, await self.look()
        if table is None or table.view.is_closed:
            return False
        is_recent = call.house.clock() - table.view.active_at < IDLE_SECONDS
        if not (table.live_round or is_recent):
            return False
        shared = await call.house.tables.look_unless_damaged(call.ref)
        is_seated = bool(shared and shared.has_seated(call.person))
        return not is_seated and table.rules_in_play.game != (await call.table_rules()).game

    async def message(self, table: Snapshot, remarks: Sequence[Block] = ()) -> Message:
        locale, status = self.call.locale, await self._status(table)
        least = table.view.rules.min_bet
        is_stuck = not table.live_round and status.funds < least
        claim = claim_button(
            status, locale, prefix="solo-", style="primary" if is_stuck else "plain"
        )
        if table.live_round and status.daily_refusal:
            claim = []  # Nobody is broke while they have a hand in play.
        elif is_stuck and not claim:  # Nothing else refreshes this message when chips fall due.
            claim = [Button("solo-refresh", locale.text("Check again"), key="$")]
        extras = [*claim, *await self._between_rounds(table)]
        controls: list[Sequence[Button] | Menu] = [
            *private_buttons(table, self.control, status.funds, locale, extras)
        ]
        lines = self._chips_words(table, status.funds)
        if is_stuck:
            lines.append(CANNOT_PAY.given(least=least))
            lines += reversed(ways_to_chips(status))  # A bailout comes sooner than a daily.
        else:
            lines += self.prompts(table)
            controls += self._game_menu(table, status.config)
        return private_message(table, self.title(table), lines, remarks, controls, locale)

    def _chips_words(self, table: Snapshot, funds: int) -> list[Fact]:
        """Return a newcomer's welcome, or else the balance unless a round is on show."""
        newcomers, interaction = self.call.newcomers, self.call.interaction
        if self._played and self._played.person.is_new and not newcomers.has_met(interaction):
            newcomers.note_met(interaction)
            return [[welcome_words(funds), " ", Phrase("Only you see this table.")]]
        return [] if table.view.round else [Phrase("You have {chips}.", chips=chips(funds))]

    async def _status(self, table: Snapshot) -> FreeChipsStatus:
        """Return the player's status from the action just taken, where that saves a read.

        Only the store knows all of a person's stakes, which decide whether a bailout is due.
        """
        call, played = self.call, self._played
        if played and ((funds := played.funds) >= played.config.rules.min_bet or table.live_round):
            person = played.person._replace(wallet=funds)
            return FreeChipsStatus(person, played.config, call.house.clock())
        return await call.house.dailies.status(call.server, call.person)

    async def _between_rounds(self, table: Snapshot) -> list[Button]:
        """Return the buttons that review and share a result or, before a round, show the rules."""
        if table.live_round:
            return []
        if not table.view.round:
            return [Button("solo-rules", self.call.locale.text("Rules"), key="#")]
        call, record = self.call, await self._last_record()
        mark = record and review_button(
            record, call.house.solutions.cached(record.rules), call.locale
        )
        share = share_button(f"solo:{encode_decision(table.view.decision)}", call.locale)
        return [mark, share] if mark else [share]

    async def _last_record(self) -> RoundRecord | None:
        """Return the last solo round's record, from the action just taken if that ended it."""
        for event in self._played.events if self._played else ():
            if isinstance(event, RoundEnded):
                return event.record
        call, past_rounds = self.call, self.call.house.past_rounds
        history = await past_rounds.history(call.server, call.person)
        past = next((each for each in history if each.is_solo), None)
        return past and await past_rounds.round(call.server, past)

    def _game_menu(self, table: Snapshot, config: Config) -> list[Menu]:
        games, locale = config.solo_games_at(self.call.place), self.call.locale
        if table.live_round or len(games) < 2:
            return []
        choices = [Choice(game, locale.text(GAME_WORDS[game].name)) for game in games]
        return [Menu("solo-game", locale.text("Change the game"), choices)]
