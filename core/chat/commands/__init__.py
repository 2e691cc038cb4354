"""Collects every command and control. Those of a module listed here work in all three chats."""

from core.chat.commands.admin import (
    balances,
    bans,
    chips,
    import_export,
    lobby,
    overview,
    presets,
    rules,
    seasons,
    settings,
    setup,
    tables,
)
from core.chat.commands.admin import shop as admin_shop
from core.chat.commands.admin import tournament as admin_tournament
from core.chat.commands.player import (
    betting,
    boards,
    bots,
    chart,
    coaching,
    count_drill,
    free_chips,
    history,
    me,
    playing,
    practice,
    puzzle,
    shop,
    solo,
    stats,
    tournament,
    verify,
    wallet,
)
from core.chat.commands.player import help as player_help

_MODULES = (
    *(betting, solo, playing, player_help, wallet, free_chips, shop, stats, boards),
    *(tournament, puzzle, practice, count_drill, coaching, chart, bots, history, verify, me),
    *(setup, lobby, rules, presets, import_export, settings, chips, balances, tables, bans),
    *(overview, admin_tournament, admin_shop, seasons),
)
_COMMANDS = {path: entry for module in _MODULES for path, entry in module.routes.commands.items()}

COMMANDS = tuple(command for command, _ in _COMMANDS.values())
COMMANDS_BY_PATH = {command.path: command for command in COMMANDS}
COMMAND_ROUTES = {path: route for path, (_, route) in _COMMANDS.items()}
CONTROL_ROUTES = {name: route for m in _MODULES for name, route in m.routes.controls.items()}
