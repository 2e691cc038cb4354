import json
import re
from hashlib import sha256

from core.chat.files.shoe_file import parse_record
from core.game.replay import first_difference
from tests.scenarios.steps import deal, seat


def fingerprint(chat):
    return re.search(r"fingerprint: (\w{16})", chat.table().text)[1]


async def finish_round(chat, person):
    while "Same bet" not in (buttons := chat.table().buttons):
        await chat.press(person, "Decline" if "Decline" in buttons else "Stand")


async def test_a_shoe_is_committed_to_before_the_bets_and_checks_out_after(chat, cards):
    await chat.type("p1", "me phrase open  sesame")
    await seat(chat, "p1")
    current = fingerprint(chat)
    await chat.press("p1", "Bet 10")
    await finish_round(chat, "p1")

    live = (await chat.type("p1", "verify")).last
    assert live.text.splitlines()[1].startswith("Nothing to check yet.")
    assert current in live.text
    assert "Its seed is shown when it retires" in live.text
    assert cards.seeds[0] not in chat.everything_received()

    await chat.type("you", "admin close")
    proof = (await chat.type("p2", "verify")).last
    assert proof.text.splitlines()[1].startswith("✓ Passed.")
    assert "commitment" not in (proof.text + live.text).lower()
    assert cards.seeds[0] in proof.text
    (file,) = proof.files.values()
    record = parse_record(file)
    assert first_difference(record) is None
    assert record.shoe.commitment.startswith(current)
    assert record.shoe.contribution.endswith("+" + sha256(b"open sesame").hexdigest())
    await seat(chat, "p1")
    assert f"Shoe 2's full fingerprint {fingerprint(chat)}" in live.text


async def test_being_forgotten_leaves_a_record_whole(chat):
    await chat.type("you", "admin set penetration 0")
    await chat.type("p1", "join 10")
    await finish_round(chat, "p1")
    before = (await chat.type("p2", "verify")).last.files
    await chat.click("p1", (await chat.type("p1", "me forget")).last, "Erase my data")
    after = (await chat.type("p2", "verify 1")).last.files
    assert list(after.values()) == list(before.values())
    assert json.loads(*after.values())["rounds"][0]["log"][0]["seat"] == 1


async def test_a_stacked_shoe_fails_the_check(chat, cards):
    cards.stack("AS 9D KH 7C")
    await chat.type("p1", "join 10")
    await chat.type("you", "admin close")
    assert "Failed. Round 1 differs" in (await chat.type("p1", "verify")).text


async def test_no_hole_card_or_undealt_card_is_shown_or_logged(chat, cards, caplog):
    cards.stack("TS 9D 6H QC TH JD")
    await chat.type("p1", "join 10")
    for line in ("hint", "table", "verify", "play hit", "review", "history 1", "admin ledger @p1"):
        if line == "history 1" and hasattr(chat, "fake"):
            line = "history round:1"
        await chat.type("you" if "admin" in line else "p1", line)
    heard = chat.everything_received() + caplog.text
    assert re.search(r"9♦|nine_of_diamonds|9_of_diamonds", heard)
    assert not re.search(r"\b(QC|JD)\b|Q♣|J♦|queen_of_clubs|jack_of_diamonds", heard)


async def test_history_tells_a_round_in_order_to_its_player_and_to_admins(chat, cards, wait):
    cards.stack("TS 5H 9D  6S 6C 8C  TH")
    await deal(chat, "p1", "p2")
    await wait(31)
    await chat.press("p2", "Double")
    assert "Only this server's admins" in (await chat.type("p2", "history @p1")).text
    for reader, line in [("p1", "history"), ("you", "history @p1")]:
        listing = (await chat.type(reader, line)).last
        story = (await chat.click(reader, listing, "Round 1: −100")).text
        steps = [
            "Seat 1 bets 100",
            "Seat 1 gets 10♠",
            "Seat 1 stands (timed out)",
            "Seat 2 doubles for 100",
            "Seat 2 gets 10♥",
            "Dealer turns over 8♣",
            "Seat 2: win, staked 200, got 400 back (+200)",
            "pays 3:2",
        ]
        assert sorted(steps, key=story.index) == steps


async def test_history_ends_after_its_retention(chat, cards, clock):
    cards.stack("AS 9D KH 7C")
    await chat.type("p1", "join 10")
    clock.advance(14 * 86_400)
    assert "no recent rounds" in (await chat.type("p1", "history")).text
