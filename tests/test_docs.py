"""The manual says what the product does: its commands run, and its tables match the models."""

import asyncio
import importlib.util
import os
import re
import shutil
import signal
import sys
from pathlib import Path

import pytest

from core.chat.files.rules_file import parse_rules
from core.chat.rules.fields import RULES, SETTINGS
from core.chat.text.facts import spelled
from core.chat.text.locale import ENGLISH
from core.game.rules import Rules
from core.house.model.config import ServerSettings
from tests.fakes.client import until
from tests.fakes.discord import fake_discord
from tests.fakes.redis import RedisServer
from tests.fakes.terminal import fake_terminal

ROOT = Path(__file__).parent.parent
PAGES = {
    path: path.read_text()
    for pattern in ("*.md", "docs/*.md", "benchmarks/*.md", "core/**/*.md")
    for path in sorted(ROOT.glob(pattern))
}
MANUAL = "\n".join(PAGES.values())
MISREAD = re.compile("no command|not expect|is missing|is not one|” is not|cannot be “|went wrong")
TYPED = {"upcard play": "daily\n", "upcard setup": "discord\n\n\n"}
"""What a reader types into the commands that ask. The daily gives the backup something to save."""


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", MANUAL, re.MULTILINE | re.DOTALL)


def shell_commands():
    """Those of `upcard` itself, each once, without the `uv run` that finds it."""
    lines = (line.split(" #")[0].strip() for block in blocks("sh") for line in block.splitlines())
    bare = (re.sub(r"(pip install uv && )?uv run ", "", line) for line in lines)
    return [line for line in dict.fromkeys(bare) if re.search(r"(^|\| |=\S+ )upcard ", line)]


@pytest.mark.parametrize(("knobs", "defaults"), [(RULES, Rules()), (SETTINGS, ServerSettings())])
def test_the_admins_tables_are_in_step_with_the_models(knobs, defaults):
    rows = "".join(
        f"| `{name}` | {ENGLISH.text(knob.allowed(ENGLISH))} | {spelled(value)} "
        f"| {knob.description} |\n"
        for (name, value), knob in zip(defaults, knobs.values(), strict=True)
    )
    assert f"|---|\n{rows}" in PAGES[ROOT / "docs/admins.md"]


def test_every_link_and_every_file_that_is_named_exists():
    for page, text in PAGES.items():
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            headings = re.findall(r"^#+ (.*)", PAGES.get(linked.resolve(), ""), re.MULTILINE)
            anchors = [heading.lower().replace(" ", "-") for heading in headings]
            assert not anchor or anchor in anchors, f"{page.name}: {target}#{anchor}"
        for name in re.findall(r"`((?:adapters|bot|core|tests|benchmarks)/[\w/.]*)`", text):
            assert (ROOT / name).exists(), f"{page.name}: {name}"
    for module in re.findall(r"python -m (benchmarks[\w.]*)", MANUAL):
        assert importlib.util.find_spec(module)


def test_the_python_example_prints_what_it_says(capsys):
    (example,) = blocks("python")
    exec(example, {})
    assert capsys.readouterr().out == example.rpartition("# ")[2]


async def test_every_chat_command_is_understood(house):
    lines = re.findall(r"(?:`|^)(/blackjack(?:-admin)? [^`\n]+)", MANUAL, re.MULTILINE)
    for command, page in ("/blackjack", "playing"), ("/blackjack-admin", "admins"):
        table = PAGES[ROOT / f"docs/{page}.md"].partition("## Commands")[2].partition("\n## ")[0]
        first_cells = " ".join(re.findall(r"^\| (`.*?) \|", table, re.MULTILINE))
        lines += [f"{command} {words}" for words in re.findall(r"`(.*?)`", first_cells)]
    async with fake_terminal(house) as terminal:
        for line in dict.fromkeys(lines):
            assert not MISREAD.search((await terminal.type("you", line)).text), line


async def test_every_shell_command_runs(redis, redis_url, tmp_path):
    (tmp_path / "rules.toml").write_text(blocks("toml")[0])
    assert parse_rules((tmp_path / "rules.toml").read_bytes()) != Rules()
    shutil.copy(ROOT / "tests/formats/shoe-1.json", tmp_path / "shoe.json")
    with RedisServer() as new_host:
        async with fake_discord() as (discord, _):
            path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
            env = os.environ | discord.environment | {"REDIS_URL": redis_url, "PATH": path}
            for line in shell_commands():
                line = line.replace("redis://new-host:6379", new_host.url)
                line = re.sub(r"--rounds [\d_]+", "--rounds 100", line)
                if line in TYPED:
                    line = f"printf '{TYPED[line]}' | {line}"
                process = await asyncio.create_subprocess_shell(
                    f"exec {line}" if line.endswith("serve") else line,
                    cwd=tmp_path,
                    env=env,
                    stdin=asyncio.subprocess.DEVNULL,
                    stdout=asyncio.subprocess.PIPE,
                    stderr=asyncio.subprocess.STDOUT,
                )
                if line.endswith("serve"):
                    await until(lambda: discord.is_connected, seconds=60)
                    process.send_signal(signal.SIGTERM)
                output, _ = await process.communicate()
                assert process.returncode == 0, f"{line}\n{output.decode()}"
