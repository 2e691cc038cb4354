import asyncio

from core.chat.commands import COMMANDS
from core.chat.rules import editor
from core.chat.rules.fields import RULES
from core.chat.text.locale import ENGLISH
from core.game.rules import Rules
from tests.scenarios.conftest import platforms_only
from tests.scenarios.steps import balance, deal, seat

REFUSED = "Only this server's admins"
HOSTILE = "@everyone <!channel> [x](http://example.test) *b* =1+1"


async def rules_of(chat, **where):
    return (await chat.type("p9", "rules", **where)).text


async def test_a_change_in_mid_round_holds_from_the_next(chat, cards):
    cards.stack("AS TH 6D  KH 8C AC   AH TD 6H  KD 8D AD 2C")
    await deal(chat, "p1", "p2")
    answer = await chat.type("you", "admin set blackjack_pays 6/5")
    assert "House edge 0.33% → 1.69%: players lose about 17 chips per 1,000 bet" in answer.text
    await chat.type("you", "admin set dealer_hits_soft_17 Yes")
    assert "Blackjack pays: 3:2 → 6:5" in chat.table().text

    await chat.press("p2", "Stand")
    assert "@p1 wins 150" in chat.table().text
    assert "@p2 wins 100" in chat.table().text

    for person, label in [("p1", "Same bet"), ("p2", "Same bet"), ("p2", "Stand")]:
        await chat.press(person, label)
    assert "@p1 wins 120" in chat.table().text
    assert "@p2 loses 100" in chat.table().text
    assert "New rules" not in chat.table().text


async def test_a_change_that_sets_off_the_deal_is_announced_with_it(chat, cards):
    cards.stack("TS 9D 9H 8C  TH 9S 9C 8D")
    await seat(chat, "p1", "p2")
    await chat.type("p1", "bet 100")
    await chat.type("you", "admin set seats 1")
    assert "to act" in chat.table().text
    assert "New rules from this round" in chat.table().text
    assert "Seats: 7 → 1" in chat.table().text

    for label in ("Stand", "Same bet"):
        await chat.press("p1", label)
    assert "New rules" not in chat.table().text


async def test_the_editor_covers_every_rule(chat):
    covered = set()
    for title, _ in editor.forms(Rules()).values():
        panel = (await chat.type("you", "admin rules")).last
        form = (await chat.click("you", panel, ENGLISH.text(title))).form
        covered |= form.values.keys()
        assert "same as before" in (await chat.submit("you", form)).text
    assert covered == RULES.keys()


@platforms_only
async def test_a_subject_with_more_rules_than_a_form_holds_is_split(chat, monkeypatch):
    title, names = editor.SUBJECTS["moves"]
    monkeypatch.setitem(editor.SUBJECTS, "moves", (title, (*names, *list(RULES)[-7:-1])))
    panel = (await chat.type("you", "admin rules")).last
    first = (await chat.click("you", panel, "Doubles and splits")).form
    third = (await chat.click("you", panel, "Doubles and splits (3)")).form
    assert (tuple(first.values), tuple(third.values)) == (names, ("turn_seconds",))
    saved = await chat.submit("you", third, turn_seconds="45")
    assert "Seconds to act: 45" in saved.text


@platforms_only
async def test_two_admins_editing_at_once_do_not_undo_each_other(chat):
    chat.set_admin("p1", True)
    forms = {}
    for admin in ("you", "p1"):
        panel = (await chat.type(admin, "admin rules")).last
        forms[admin] = (await chat.click(admin, panel, "Extras")).form
    await chat.submit("you", forms["you"], side_bets=["21+3"])
    answer = await chat.submit("p1", forms["p1"], charlie="5")
    assert "Warning: these rules favour the players" in answer.text
    rules = await rules_of(chat)
    assert "Charlie: 5" in rules
    assert "Pairs" not in rules


@platforms_only
async def test_an_untouched_list_does_not_undo_another_admin(chat):
    chat.set_admin("p2", True)
    panel = (await chat.type("you", "admin settings managers @p1")).last
    forms = [(await chat.click("you", panel, label)).form for label in ("Managers", "Channels")]
    await chat.type("p2", "admin settings managers none")
    await chat.type("p2", "admin settings channels #casino")
    for form in forms:
        await chat.submit("you", form)
    assert REFUSED in (await chat.type("p1", "admin log")).text
    assert "played in #casino" in (await chat.type("p1", "join")).text


async def test_a_channel_overrides_the_server_until_that_is_removed(chat):
    await chat.type("you", "admin set max_bet 5k channel", channel="vip")
    await chat.type("you", "admin set min_bet 1k channel", channel="vip")
    await chat.type("you", "admin set decks 2")
    assert "Bets from 10 to 500" in await rules_of(chat)
    vip = await rules_of(chat, channel="vip")
    assert "Bets from 1,000 to 5,000" in vip
    assert "2 decks" in vip

    await chat.type("you", "admin set min_bet inherit", channel="vip")
    assert "Bets from 10 to 5,000" in await rules_of(chat, channel="vip")
    panel = (await chat.type("you", "admin rules channel", channel="vip")).last
    await chat.click("you", panel, "Remove override")
    assert "Bets from 10 to 500" in await rules_of(chat, channel="vip")


async def test_a_change_that_contradicts_a_channel_is_refused(chat):
    await chat.type("you", "admin set max_bet 50 channel", channel="cheap")
    refusal = (await chat.type("you", "admin set min_bet 100")).text
    assert "#cheap" in refusal
    assert "min_bet (100) must be no more than max_bet (50)" in refusal


async def test_a_bet_that_no_longer_fits_is_returned(chat):
    await seat(chat, "p1", "p2")
    await chat.type("p1", "bet 10")
    await chat.type("you", "admin set max_bet 900")
    assert "has been returned" not in chat.table().text
    await chat.type("you", "admin set min_bet 25")
    assert "has been returned" in chat.table().text
    assert await balance(chat, "p1") == 1000


async def test_a_preset_is_shown_in_full_before_it_is_applied(chat):
    preview = (await chat.type("you", "admin preset 6:5")).last
    assert "Blackjack pays 6:5" in preview.text
    assert "0.33% → 1.98%" in preview.text
    assert "Blackjack pays 3:2" in await rules_of(chat)
    await chat.click("you", preview, "Apply")
    assert "Blackjack pays 6:5" in await rules_of(chat)


async def test_exported_rules_import_again(chat):
    await chat.type("you", "admin set decks 2")
    (exported,) = (await chat.type("you", "admin export")).last.files.values()
    await chat.type("you", "admin set decks 6")
    on_windows = exported.replace(b"\n", b"\r\n")
    assert "Decks: 6 → 2" in (await chat.type("you", "admin import", file=on_windows)).text

    refusal = await chat.type("you", "admin import", file=b"seats = 3\ndecks = 9")
    assert "decks cannot be “9”. Allowed: 1 to 8" in refusal.text
    assert "7 seats" in await rules_of(chat)


async def test_every_admin_command_refuses_a_player(chat):
    examples = {"person": "@p2", "amount": "5", "rule": "decks", "value": "2"}
    examples |= {"name": "VIP", "price": "price:5"}
    for number, command in enumerate(c for c in COMMANDS if c.path[0] == "blackjack-admin"):
        words = [*command.path[1:], *(examples[o.name] for o in command.options if o.required)]
        assert REFUSED in (await chat.type(f"p{number}", " ".join(["admin", *words]))).text


@platforms_only
async def test_an_admin_who_lost_the_right_is_refused_at_every_control(chat):
    await chat.type("you", "admin chips grant @p1 5")
    await chat.type("you", "admin set seats 3 channel")
    chat.set_admin("p1", True)
    lines = ["rules", "settings", "preset downtown", "chips reset", "ledger @p1"]
    panels = [(await chat.type("p1", f"admin {line}")).messages[0] for line in lines]
    forms = [(await chat.click("p1", panels[0], "Shoe and dealer")).form]
    forms.append((await chat.click("p1", panels[1], "Economy")).form)

    chat.set_admin("p1", False)
    assert REFUSED in (await chat.submit("p1", forms[0], decks="1")).text
    assert REFUSED in (await chat.submit("p1", forms[1], daily_chips="1m")).text
    for panel in panels:
        for label in {*panel.buttons, *list(panel.choices)[:1]} - {"Cancel"}:
            assert REFUSED in (await chat.click("p1", panel, label)).text


async def test_a_manager_runs_the_house_but_names_no_others(chat):
    await chat.type("you", "admin settings managers @p1")
    assert "Decks: 6 → 2" in (await chat.type("p1", "admin set decks 2")).text
    assert REFUSED in (await chat.type("p1", "admin settings managers @p1 @p2")).text
    log = (await chat.type("you", "admin log")).text
    assert "@p1" in log
    assert "decks 6 → 2" in log


async def test_one_server_knows_nothing_of_another(chat):
    await chat.type("you", "admin chips grant @p1 500")
    await chat.type("you", "admin set decks 2")
    await chat.type("you", "admin settings managers @p2")
    await seat(chat, "p1")
    assert await balance(chat, "p1", server="away") == 1000
    assert "6 decks" in await rules_of(chat, server="away")
    assert REFUSED in (await chat.type("p2", "admin log", server="away")).text
    assert "No admin has changed" in (await chat.type("you", "admin log", server="away")).text
    assert "@p1" not in (await chat.type("p2", "leaderboard", server="away")).text
    assert "No table" in (await chat.type("p1", "table", server="away")).text


async def test_play_is_kept_to_the_allowed_channels(chat):
    assert "with #, or all" in (await chat.type("you", "admin settings channels lobby")).text
    panel = (await chat.type("you", "admin settings")).last
    form = (await chat.click("you", panel, "Channels")).form
    await chat.submit("you", form, channels=["#casino"])
    assert "played in #casino" in (await chat.type("p1", "join 10")).text
    await chat.type("p1", "join", channel="casino")
    assert "@p1" in chat.table(channel="casino").text


async def test_the_cap_on_rounds_holds_across_channels_until_midnight(chat, wait):
    await chat.type("you", "admin settings rounds_per_day 1")
    await seat(chat, "p1", "p2")
    await chat.type("p1", "bet 10")
    await chat.type("p1", "bet 20")
    assert "cap of 1 round" in (await chat.type("p1", "join 10", channel="den")).text
    await chat.type("p1", "bet cancel")
    await chat.type("p1", "join 10", channel="den")
    assert "cap of 1 round" in (await chat.type("p1", "bet 10")).text
    await wait(86_400)
    await seat(chat, "p1", "p2")
    await chat.type("p1", "bet 10")
    assert "bets 10" in chat.table().text


async def test_kick_and_close_settle_dealt_hands_and_return_the_rest(chat, cards):
    cards.stack("TS TH 9D  6S KH TC")
    await deal(chat, "p1", "p2")
    await chat.type("p3", "join 50")
    await chat.type("you", "admin kick @p1")
    assert "@p2 to act" in chat.table().text
    await chat.type("you", "admin close")
    assert "The table is closed" in chat.table().text
    assert [await balance(chat, person) for person in ("p1", "p2", "p3")] == [900, 1100, 1000]
    log = (await chat.type("you", "admin log")).text
    assert "kick @p1" in log
    assert "close in #lobby" in log


async def test_chips_are_taken_and_reset_during_a_live_round(chat, cards, house):
    cards.stack("TS TH 9D  6S KH TC")
    await deal(chat, "p1", "p2")
    assert "only 900 chips free" in (await chat.type("you", "admin chips take @p1 1k")).text
    await chat.type("you", "admin chips take @p1 all")
    assert not (await house.audit.run())[0].discrepancies

    await chat.click("you", (await chat.type("you", "admin chips reset")).last, "Reset everything")
    assert [await balance(chat, person) for person in ("p1", "p2")] == [1000, 1000]
    assert "no rounds" in (await chat.type("p2", "stats")).text


async def test_a_confirmation_expires(chat, clock):
    await chat.type("you", "admin chips grant @p1 5")
    question = (await chat.type("you", "admin chips reset")).last
    clock.advance(301)
    assert "expired" in (await chat.click("you", question, "Reset everything")).text
    assert await balance(chat, "p1") == 1005


async def test_a_reason_stays_text_everywhere(chat):
    await chat.type("you", f"admin chips grant @p1 5 {HOSTILE}")
    await chat.type("you", "admin chips grant @p1 5 =1+1")
    for line in ("admin ledger @p1", "admin log"):
        shown = (await chat.type("you", line)).last
        for text in ("everyone", "<!channel>", "[x](", "*b*", "=1+1"):
            assert text in shown.text
        assert not shown.pinged & {"everyone", "channel"}
        assert not shown.links
    (csv,) = (await chat.type("you", "admin ledger @p1 csv")).last.files.values()
    assert '"admin grant: =1+1"' in csv.decode()


async def test_the_ledger_comes_in_pages(chat):
    await asyncio.gather(*(chat.type("you", f"admin chips grant @p1 {n}") for n in range(1, 7)))
    await asyncio.gather(*(chat.type("you", f"admin chips take @p1 {n}") for n in range(1, 7)))
    first = (await chat.type("you", "admin ledger @p1")).last
    assert "starting chips" not in first.text
    assert "starting chips" in (await chat.click("you", first, "Older")).text


async def test_an_override_can_be_removed_from_outside_its_channel(chat):
    await chat.type("you", "admin set min_bet 400 channel", channel="gone")
    panel = (await chat.type("you", "admin rules")).last
    assert "#gone" in panel.text
    await chat.click("you", panel, "Remove all overrides")
    assert "500 → 200" in (await chat.type("you", "admin set max_bet 200")).text
    assert "overrides #gone → none" in (await chat.type("you", "admin log")).text


async def test_a_doubtful_correction_or_an_empty_file_changes_nothing(chat):
    for amount in ("1.5", "all"):
        assert "whole number" in (await chat.type("you", f"admin chips grant @p1 {amount}")).text
    assert await balance(chat, "p1") == 1000
    assert "names no rule" in (await chat.type("you", "admin import", file=b"# decks = 2")).text
