"""A file that comes in through a form."""

import pytest

from adapters.slack.hosts import is_slacks
from tests.fakes.slack import FakeSlack, Fault, Names

ROWS = "".join(f"{Names.id('U', f'p{number}')},5\n" for number in range(300)).encode()


async def test_more_rows_than_can_be_pasted_come_as_a_file(playing):
    _, client = playing
    assert "300 wallets" in (await client.type("you", "admin chips import", file=ROWS)).text


async def test_the_form_takes_a_file_only_while_the_app_has_the_scope(playing):
    slack, client = playing
    slack.workspace().scopes.remove("files:read")
    form = (await client.type("you", "admin chips import")).form
    assert list(form.values) == ["rows"]
    assert "1 wallet" in (await client.submit("you", form, rows=ROWS.split()[0].decode())).text

    slack.workspace().scopes.add("files:read")
    assert list((await client.type("you", "admin chips import")).form.values) == ["rows", "file"]


@pytest.mark.parametrize("values", [{}, {"rows": "U0000007031,5", "file": ROWS}])
async def test_the_form_stays_open_unless_it_has_either_rows_or_a_file(playing, values):
    _, client = playing
    form = (await client.type("you", "admin chips import")).form
    refused = await client.submit("you", form, **values)
    assert "exactly one of the two" in refused.text
    assert refused.form


@pytest.mark.parametrize("fault", [Fault(status=500), Fault(error="the sign-in page")])
async def test_a_failed_download_is_not_read_as_the_file(playing, fault, caplog):
    slack, client = playing
    slack.faults.plan("download", fault)
    assert "could not download" in (await client.type("you", "admin chips import", file=ROWS)).text
    assert slack.workspace().token not in repr([vars(record) for record in caplog.records])


async def test_a_redirect_within_slack_is_followed(playing):
    slack, client = playing
    moved = slack.keep_file(slack.workspace(), ROWS)["url_private_download"]
    slack.faults.plan("download", Fault(redirect=moved))
    assert "300 wallets" in (await client.type("you", "admin chips import", file=b"moved")).text


@pytest.mark.parametrize("by_redirect", [False, True])
async def test_the_token_goes_to_no_other_host(playing, by_redirect):
    slack, client = playing
    async with FakeSlack() as other:
        if by_redirect:
            slack.faults.plan("download", Fault(redirect=f"{other.url}/files-pri/F1/download"))
        else:
            slack.files_url = other.url
        answer = await client.type("you", "admin chips import", file=ROWS)
        assert "could not download" in answer.text
        assert not other.requests


@pytest.mark.parametrize(
    ("address", "is_own"),
    [
        ("https://files.slack.com/files-pri/T1-F1/download/a.csv", True),
        ("https://files.slack-gov.com/a", True),
        ("http://files.slack.com/a", False),
        ("https://files.slack.com.example/a", False),
        ("https://notslack.com/a", False),
        ("https://files.slack.com@other.example/a", False),
        ("https://[", False),
        ("", False),
    ],
)
def test_which_addresses_are_slacks(address, is_own):
    assert is_slacks(address, "https://slack.com/api/") == is_own
