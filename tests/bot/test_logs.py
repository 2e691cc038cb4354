import json
import logging

import pytest

from bot.errors import Failure
from bot.logs import LogHold, start_logging
from bot.settings import Settings

log = logging.getLogger("core.chat")

pytestmark = pytest.mark.usefixtures("own_logging")


def start(**settings):
    start_logging(Settings(_env_file=None, **settings))


def test_a_json_line_carries_the_facts_as_fields(capsys):
    start(upcard_log_format="json")
    log.error("Unexpected", extra={"reference": "K7Q2"})
    output = capsys.readouterr()
    assert not output.out
    line = json.loads(output.err)
    assert line.pop("logger") == "core.chat"
    assert line.pop("timestamp").endswith("Z")
    assert line == {"event": "Unexpected", "level": "error", "reference": "K7Q2"}


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_traceback_shows_no_locals(capsys, form):
    def deal(hole_card):
        raise KeyError

    start(upcard_log_format=form)
    hidden = "queen of spades"
    try:
        deal(hidden)
    except KeyError:
        log.exception("Unexpected")
    text = capsys.readouterr().err
    assert "in deal" in text
    assert hidden not in text


def test_libraries_stay_quiet_even_when_debugging(capsys):
    start(upcard_log_level="debug")
    for library in ("discord.gateway", "slack_bolt", "slack", "aiohttp.access", "redis"):
        logging.getLogger(library).info("a payload")
    log.debug("our own")
    (line,) = capsys.readouterr().err.splitlines()
    assert "our own" in line


@pytest.mark.parametrize(
    "leak",
    [
        "Bot my.hunter2.token",
        "xoxb-1234-hunter2",
        "https://hooks.slack.com/actions/T1/22/hunter2",
        "https://hooks.slack.com/commands/T1/22/hunter2",
        "wss://wss-primary.slack.com/link/?ticket=hunter2&app_id=1",
        "https://discord.com/api/v10/webhooks/11/hunter2/messages/@original",
        "https://discord.com/api/v10/interactions/11/hunter2/callback",
    ],
)
def test_a_secret_that_a_library_quotes_is_blanked(capsys, leak):
    start(discord_token="my.hunter2.token", upcard_log_format="json")
    logging.getLogger("aiohttp").error("Failed: %s", leak, exc_info=OSError(leak))
    text = capsys.readouterr().err
    assert "hunter2" not in text
    assert "[secret]" in json.loads(text)["event"]


@pytest.mark.parametrize("form", ["text", "json"])
def test_a_secret_in_a_field_is_blanked_however_it_would_be_quoted(capsys, form):
    token = "my\\hunter2'é"
    start(discord_token=token, upcard_log_format=form)
    log.error("Failed", extra={"error": f"Bot {token}", "tried": ["xoxb-1234-hunter2"]})
    text = capsys.readouterr().err
    assert ("hunter2" in text, text.count("[secret]")) == (False, 2)


def test_a_held_log_is_released_by_success_and_dropped_by_a_failure(capsys):
    def begin(is_working):
        with LogHold() as hold:
            log.warning("Starting")
            if is_working:
                hold.release()
            raise Failure("Ended")

    start()
    for is_working in (True, False):
        with pytest.raises(Failure):
            begin(is_working)
        assert ("Starting" in capsys.readouterr().err) == is_working
