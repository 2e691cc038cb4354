"""The benchmark `commands` must time every command."""

from benchmarks.speed.cases import CHAT_COMMANDS, SUBCOMMANDS
from bot.cli import upcard
from core.chat.command import ADMINS
from core.chat.commands import COMMANDS


def test_every_chat_command_has_a_case():
    # A case times its last step, which may be a click or a form after the last typed line.
    lines = [[s.what for s in steps if s.how == "type"][-1] for steps in CHAT_COMMANDS.values()]
    paths = [each.path for each in COMMANDS]
    names = [" ".join(["admin", *rest] if root == ADMINS else rest) for root, *rest in paths]
    untimed = [name for name in names if not any(f"{s} ".startswith(f"{name} ") for s in lines)]
    assert untimed == []


def test_every_subcommand_has_a_case():
    assert upcard.commands.keys() - {run.line.split()[0] for run in SUBCOMMANDS} == set()
