import os
import stat
from pathlib import Path

import pytest

from bot.errors import Failure
from bot.settings import read_settings
from bot.setup.env_writer import REPLACED, check_writable, save_setting

pytestmark = pytest.mark.usefixtures("own_folder")

ENV = Path(".env")
EXAMPLE = (Path(__file__).parents[2] / ".env.example").read_text()
NEW = "DISCORD_TOKEN=new"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", f"{NEW}\n"),
        (EXAMPLE, EXAMPLE.replace("DISCORD_TOKEN=", NEW)),
        ("A=1", f"A=1\n{NEW}\n"),
        ("\ufeff# é\r\nA=1", f"\ufeff# é\r\nA=1\r\n{NEW}\r\n"),
        ("\ufeffDISCORD_TOKEN=\r\n\r\nA=1\r\n", f"\ufeff{NEW}\r\n\r\nA=1\r\n"),
        ("# DISCORD_TOKEN=old\n", f"# DISCORD_TOKEN=old\n{NEW}\n"),
        ("\nexport DISCORD_TOKEN='old'", f"\n{REPLACED}export DISCORD_TOKEN='old'\nexport {NEW}\n"),
        ("DISCORD_TOKEN= # mine\n", f"{REPLACED}DISCORD_TOKEN= # mine\n{NEW}\n"),
        (
            "DISCORD_TOKEN=\nA=1\ndiscord_token=old\nDISCORD_TOKEN=\n",
            f"{NEW}\nA=1\n{REPLACED}discord_token=old\n{REPLACED}DISCORD_TOKEN=\n",
        ),
        ('DISCORD_TOKEN="o\nld"\n', f'{REPLACED}DISCORD_TOKEN="o\n{REPLACED}ld"\n{NEW}\n'),
        ('A="\nDISCORD_TOKEN=text\n"\n', f'A="\nDISCORD_TOKEN=text\n"\n{NEW}\n'),
    ],
    ids=lambda text: repr(text[:30]),
)
def test_a_setting_takes_effect_and_no_line_is_lost(before, after):
    ENV.write_bytes(before.encode())
    for _ in range(2):
        save_setting("DISCORD_TOKEN", "new")
        assert ENV.read_bytes().decode() == after
    assert read_settings().discord_token.get_secret_value() == "new"


def test_the_file_behind_a_symlink_is_written_and_made_private():
    target = Path("kept elsewhere")
    target.write_text("A=1\n")
    target.chmod(0o666)
    ENV.symlink_to(target)
    save_setting("DISCORD_TOKEN", "new")
    assert ENV.is_symlink()
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == (f"A=1\n{NEW}\n", 0o600)


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can give a file away")
def test_root_leaves_the_file_with_its_owner():
    ENV.touch()
    os.chown(ENV, 10001, 10002)
    save_setting("DISCORD_TOKEN", "new")
    assert (ENV.stat().st_uid, ENV.stat().st_gid) == (10001, 10002)


def test_a_full_disk_leaves_the_file_as_it_was(monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    ENV.write_text("A=1\n")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(Failure, match="No space left"):
        save_setting("DISCORD_TOKEN", "new")
    assert (list(Path().iterdir()), ENV.read_text()) == ([ENV], "A=1\n")


@pytest.mark.parametrize(
    "make",
    [Path.mkdir, os.mkfifo, lambda env: env.symlink_to(env), lambda env: env.symlink_to("no/file")],
)
def test_a_path_that_cannot_be_saved_is_refused(make):
    make(ENV)
    with pytest.raises(Failure, match="Cannot write"):
        check_writable()
