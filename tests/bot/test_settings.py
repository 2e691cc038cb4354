import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli import upcard
from bot.errors import Failure
from bot.settings import Settings, load_settings

ROOT = Path(__file__).parents[2]
NAMES = {name.upper() for name in Settings.model_fields}

pytestmark = pytest.mark.usefixtures("own_folder")


def saved(content):
    Path(".env").write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings()


@pytest.mark.parametrize(
    "content",
    [
        "DISCORD_TOKEN=abc\nUPCARD_HEALTH_PORT=9090\n",
        "\ufeffDISCORD_TOKEN=abc\r\nUPCARD_HEALTH_PORT=9090\r\n",
        "DISCORD_TOKEN=abc\rUPCARD_HEALTH_PORT=9090",
        "\n  DISCORD_TOKEN = abc  \n\nUPCARD_HEALTH_PORT\t=\t9090 # for Prometheus\n",
        "export DISCORD_TOKEN=\" abc \"\nexport UPCARD_HEALTH_PORT='9090'\n",
        "DISCORD_TOKEN=“abc”\nUPCARD_HEALTH_PORT=9090\u00a0\n",
        "DISCORD_TOKEN=Bot abc\nUPCARD_HEALTH_PORT=9090#metrics\nREDIS_URL=#later",
        "DISCORD_TOKEN=“bot  abc” ; mine\nUPCARD_HEALTH_PORT=9090 // metrics",
        "discord_token=abc\nUpcard_Health_Port=9090\nREDIS_URL=\nDISCORD_SHARD_IDS=\nOTHER=1\n",
    ],
)
def test_a_file_is_read_however_it_was_saved(content):
    assert saved(content) == Settings(_env_file=None, discord_token="abc", upcard_health_port=9090)


def test_the_environment_wins_unless_it_is_empty(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", '"from the environment"\r')
    monkeypatch.setenv("SLACK_BOT_TOKEN", "")
    monkeypatch.setenv("UPCARD_HEALTH_PORT", " ")
    settings = saved("DISCORD_TOKEN=from the file\nSLACK_BOT_TOKEN=kept\n")
    assert settings.secrets == ["from the environment", "kept"]
    assert settings.upcard_health_port is None


def test_a_comment_that_docker_keeps_is_dropped_and_nothing_else(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", '"abc" # mine')
    monkeypatch.setenv("SLACK_APP_TOKEN", " # paste it here")
    monkeypatch.setenv("SLACK_ENCRYPTION_KEY", " //8=")
    monkeypatch.setenv("REDIS_URL", "redis://:a#b@host # ours")
    monkeypatch.setenv("UPCARD_DATA_DIR", "/chips #2")
    settings = load_settings()
    assert settings.secrets == ["abc", "//8=", "redis://:a#b@host"]
    assert settings.upcard_data_dir == Path("/chips #2")


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        (".env.txt", b"DISCORD_TOKEN=hunter2", "“.env.txt” is not read. .* rename it to .env"),
        (".env", b"TOKEN=hunter2", "TOKEN in .env is not a setting.* Did you mean DISCORD_TOKEN"),
        (".env", b"DISCORD_TOKN=hunter2", "Did you mean DISCORD_TOKEN"),
        (".env", b'$env:DISCORD_TOKEN="hunter2"', "Did you mean DISCORD_TOKEN"),
        (".env", b"DISCORD_TOKEN=hunter2\nDISCORD_TOKEN=", "DISCORD_TOKEN is in .env twice"),
        (".env", b"DISCORD_TOKEN=\nhunter2", "has no NAME= in front"),
        (".env", b"REDIS_HOST=hunter2", "REDIS_HOST in .env .* Did you mean REDIS_URL"),
        (".env", b"A=1\n" + "DISCORD_TOKEN=hunter2\r\n".encode("utf-16-le"), "Line 2 .* UTF-8"),
        (".env", b"A=1\n" + "DISCORD_TOKEN=hunter2\r\n".encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_serve_names_what_kept_a_setting_from_it(file, content, cause):
    Path(file).write_bytes(content)
    result = CliRunner().invoke(upcard, "serve")
    assert re.search(cause, result.stderr)
    assert "hunter2" not in result.output


def test_another_programs_names_bring_no_warning_once_ours_are_set(capsys):
    Path(".env.txt").touch()
    saved("TOKEN=a\nREDIS_HOST=b\nREDIS_URI=c\nDISCORD_TOKEN=d\nREDIS_URL=redis://e")
    assert capsys.readouterr().err == ""


def test_values_are_read_as_people_write_them():
    settings = saved(
        "SLACK_COMMAND=/Cards\nUPCARD_LOG_LEVEL=DEBUG\nSLACK_API_URL=http://127.0.0.1:1/api\n"
        "DISCORD_SHARD_COUNT=4\nDISCORD_SHARD_IDS=0, 3\n"
    )
    assert (settings.slack.command, settings.upcard_log_level) == ("cards", "debug")
    assert settings.slack.api_url == "http://127.0.0.1:1/api/"
    assert settings.discord_shard_ids == [0, 3]


def test_a_tilde_is_the_home_folder(monkeypatch):
    monkeypatch.setenv("UPCARD_DATA_DIR", "~/chips")
    assert load_settings().upcard_data_dir == Path.home() / "chips"


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("UPCARD_HEALTH_PORT=hunter2", "UPCARD_HEALTH_PORT"),
        ("SLACK_HTTP_PORT=70000", "SLACK_HTTP_PORT"),
        ("UPCARD_LOG_FORMAT=hunter2", "UPCARD_LOG_FORMAT"),
        ("DISCORD_API_URL=hunter2", "DISCORD_API_URL: Write it as https://"),
        ("SLACK_COMMAND=hunter2 hunter2", "SLACK_COMMAND: Use up to 25"),
        ("DISCORD_SHARD_COUNT=2\nDISCORD_SHARD_IDS=hunter2", "DISCORD_SHARD_IDS"),
        ("DISCORD_SHARD_COUNT=2\nDISCORD_SHARD_IDS=2", "DISCORD_SHARD_IDS"),
        ("DISCORD_SHARD_IDS=0", "DISCORD_SHARD_COUNT"),
        ("DISCORD_TOKEN=hunter2".encode("utf-16"), "UTF-8"),
        ("DISCORD_TOKEN=abc\n\nREDIS_URL: hunter2", "Line 3"),
        ('DISCORD_TOKEN="hunter2', "Line 1 .* quote"),
    ],
)
def test_an_error_names_the_setting_and_never_its_value(content, name):
    with pytest.raises(Failure, match=name) as caught:
        saved(content)
    assert "hunter2" not in caught.value.message


def test_secrets_are_not_shown_with_the_settings():
    settings = saved("DISCORD_TOKEN=hunter2\nSLACK_APP_TOKEN=hunter2\nREDIS_URL=redis://:hunter2@h")
    assert "hunter2" not in f"{settings!r} {settings.slack!r}"


def test_the_example_lists_every_setting_and_each_line_is_valid():
    example = (ROOT / ".env.example").read_text()
    assert set(re.findall(r"^(?:# )?([A-Z_]+)=", example, re.MULTILINE)) == NAMES
    assert saved(example) == Settings(_env_file=None)
    assert saved(re.sub(r"# (?=[A-Z_]+=)", "", example)).discord_shard_ids == [0, 1]


def test_the_manual_lists_every_setting():
    manual = (ROOT / "docs" / "hosting.md").read_text()
    assert set(re.findall(r"^\| `([A-Z_]+)`", manual, re.MULTILINE)) == NAMES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("# padding\n" * 7000, "over 64 KB"),
        ("A=1\n" * 1001, "over 1,000 names"),
        ("A=1\nB=1" + " " * 3000 + "2", "Line 2 of .env has over 200 spaces"),
        ("A=chips\n" + "A=${A}${A}\n" * 20, "Line 14 of .env takes in too much"),
        ("A=" + "${" * 1000, "Line 1 of .env takes in too much"),
        ("UPCARD_DATA_DIR=~nobody/x", "UPCARD_DATA_DIR: It starts at the home folder"),
        ("UPCARD_DATA_DIR=~no-such-user/x", "Write ~/folder for your own"),
    ],
    ids=lambda text: text[:20],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(content, cause, monkeypatch):
    monkeypatch.delenv("UPCARD_DATA_DIR")
    with pytest.raises(Failure, match=re.escape(cause)):
        saved(content)


def test_the_image_keeps_its_data_on_a_volume_whatever_the_env_file_says(monkeypatch):
    dockerfile = (ROOT / "Dockerfile").read_text()
    (volume,) = re.findall(r"^VOLUME (\S+)", dockerfile, re.MULTILINE)
    monkeypatch.setenv(*re.search(r"^ENV .*(UPCARD_\w+)=(\S+)", dockerfile, re.MULTILINE).groups())
    monkeypatch.setattr("os.path.ismount", lambda path: str(path) in ("/", "/mnt/own"))

    def folder(given):
        monkeypatch.setenv("UPCARD_DATA_DIR", given)  # As `docker run --env-file` does.
        return str(load_settings().upcard_data_dir)

    assert folder("") == volume
    assert folder("/mnt/own/chips") == "/mnt/own/chips"
    with pytest.raises(Failure, match=f"on no volume.*keep them in {volume}"):
        folder("~/.local/share/upcard")
