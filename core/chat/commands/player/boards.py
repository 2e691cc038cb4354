"""The leaderboards, and the list of past champions."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from core.chat.command import Option
from core.chat.dispatch.call import Call
from core.chat.dispatch.paging import PAGE_SIZE, PREVIOUS_NEXT, page_of
from core.chat.dispatch.routes import Routes
from core.chat.dispatch.sharing import share
from core.chat.message import Block, Bold, Button, Message, Moment, Note, Rows, Text
from core.chat.text.catalogue import Fact, Percent, Phrase, Several, Signed
from core.chat.text.facts import chips
from core.chat.text.locale import Locale
from core.chat.text.shop_words import name_and_title
from core.chat.text.title_words import title_words
from core.chat.views.buttons import share_button
from core.game.refusals import StaleDecision
from core.house.model.boards import RANKED_FROM_DECISIONS, BoardKind
from core.house.model.champions import Honours

routes = Routes()


class _Board(NamedTuple):
    title: Phrase
    basis: Phrase
    score_words: Callable[[float], Fact] = Signed


_HOLDERS_NAMED = 5
_BUTTONS_IN_A_ROW = 4
_CHAMPIONS = "champions"
_BOARDS: Mapping[BoardKind, _Board] = {
    "richest": _Board(
        Phrase("Richest"),
        Phrase("By chips in the wallet and on tables."),
        lambda score: chips(int(score)),
    ),
    "win": _Board(Phrase("Biggest win"), Phrase("By the best single round of season {season}.")),
    "week": _Board(Phrase("This week"), Phrase("By net winnings since Monday, {zone}.")),
    "accuracy": _Board(
        Phrase("Accuracy"),
        Several(
            "By best moves in season {season}, over at least {n} decisions. "
            "A decision made with a hint counts as a miss.",
            RANKED_FROM_DECISIONS,
        ),
        lambda score: Percent(score, 1),
    ),
    "last-week": _Board(
        Phrase("Last week"), Phrase("By net winnings in the week that ended on Sunday, {zone}.")
    ),
    "season": _Board(Phrase("This season"), Phrase("By net winnings in season {season}.")),
}
_KINDS: Mapping[str, BoardKind] = {kind: kind for kind in _BOARDS}
_TITLES = {
    **{name: _BOARDS[kind].title for name, kind in _KINDS.items()},
    _CHAMPIONS: Phrase("Champions"),
}


@routes.command(
    "leaderboard",
    "Who leads on this server",
    Option("board", "What to rank by", kind="text", choices=list(_TITLES)),
)
async def leaderboard(call: Call) -> None:
    call.may_invite = True
    await call.reply(await _board(call, call.values.get("board", "richest")))


@routes.control("board")
async def switch_board(call: Call, board: str) -> None:
    await call.rewrite(await _board(call, board))


@routes.control("champions")
async def turn_page(call: Call, page: str) -> None:
    await call.rewrite(await _board(call, _CHAMPIONS, page=page))


@routes.control("board-page")
async def turn_board_page(call: Call, board: str, page: str) -> None:
    await call.rewrite(await _board(call, board, page=page))


@routes.control("share-board", costly=True)
async def share_board(call: Call, board: str, page: str) -> None:
    await share(call, await _board(call, board, page=page, is_public=True))


async def _board(call: Call, name: str, *, page: str = "1", is_public: bool = False) -> Message:
    if name not in _TITLES:
        raise StaleDecision
    locale = call.public_locale if is_public else call.locale
    if name == _CHAMPIONS:
        champions = await call.house.stats.champions(call.server)
        shown, pages = page_of(champions, page, _CHAMPIONS, locale)
        none = Text([locale.line("Nobody has won a season or a tournament here yet.")])
        blocks: list[Block] = [Text(locale.lines(_honours_words(each))) for each in shown] or [none]
    else:
        blocks, pages = await _standings(call, _KINDS[name], page, locale, is_public=is_public)
    buttons = [
        Button(f"board:{each}", locale.text(_TITLES[each])) for each in _TITLES if each != name
    ]
    buttons.append(share_button(f"board:{name}:{page}", locale))
    rows = [buttons[:_BUTTONS_IN_A_ROW], buttons[_BUTTONS_IN_A_ROW:], pages]
    return Message(blocks, locale.text(_TITLES[name]), controls=[row for row in rows if row])


async def _standings(
    call: Call, kind: BoardKind, page: str, locale: Locale, *, is_public: bool
) -> tuple[list[Block], list[Button]]:
    board, config = _BOARDS[kind], await call.config()
    read = partial(call.house.stats.standings, call.server, kind, call.person)
    standings = await read(range(PAGE_SIZE))
    indexes, pages = page_of(
        range(standings.size), page, f"board-page:{kind}", locale, PREVIOUS_NEXT
    )
    if indexes and indexes[0]:  # The first read gave the size. A later page needs a second read.
        standings = await read(range(indexes[0], indexes[-1] + 1))
    worn = await call.house.wearing.worn_by(call.server, [row.person for row in standings.rows])
    rows = []
    for rank, person, score in standings.rows:
        figure = Bold(locale.text(board.score_words(score)))
        rows.append(locale.lines([f"{rank}.", name_and_title(person, worn), figure]))
    own = Phrase("You are not ranked here yet.")
    if standings.own:
        rank, _, score = standings.own
        own = Phrase("You are number {rank} of {size}, with {score}.")
        own = own.given(rank=rank, size=standings.size, score=board.score_words(score))
    elif not is_public and await _is_banned(call):
        own = Phrase("You are not ranked here while you are banned.")
    elif standings.is_excluded:
        own = Phrase("You are not ranked here, since your data was erased in this board's period.")
    blocks: list[Block] = [Rows(rows) if rows else Text([locale.line("Nobody is on this board.")])]
    if not is_public:
        blocks.append(Text([locale.line(own)]))
    zone = config.calendar.era(call.house.clock()).timezone
    basis = Note([locale.line(board.basis.given(season=config.season, zone=zone))])
    return [*blocks, basis], pages


async def _is_banned(call: Call) -> bool:
    person, _ = await call.house.wallets.look_up(call.server, call.person)
    return person.profile.is_banned_at(call.house.clock())


def _honours_words(honours: Honours) -> Iterator[Phrase]:
    event = (
        Phrase("<b>Season {number}</b>, ended {when}", number=honours.season)
        if honours.season
        else Several("<b>Tournament</b> of {n} people, ended {when}", honours.entrants)
    )
    yield event.given(when=Moment(honours.time))
    yield from (title_words(title, _HOLDERS_NAMED) for title in honours.titles)
