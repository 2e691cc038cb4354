"""Titles that cannot be bought: how they are earned, told, kept, listed and worn."""

import re
import secrets

import pytest

from adapters.redis.layout.keys import owner_of
from core.chat.text.declined import Declined
from core.chat.text.earned_words import EARNED
from core.chat.text.languages import LOCALES
from core.chat.text.typed_titles import read_new_title
from core.game.rules import Rules
from core.house.coaching.grading import GradeRound
from core.house.model.earned import BEST_MOVES_RUN, EarnedTitle
from core.house.model.place import Server
from core.house.model.shop import Listing, Shop
from core.house.store import stored
from core.house.store.changes import Award, Count, save
from tests.scenarios.conftest import in_terminal
from tests.scenarios.steps import confirm, deal
from tests.scenarios.tournaments import WIN, begin, deal_to, play_hand

HOME = Server("terminal", "home")
SEVENS = "7S TD 7H 9C 7D"
TWELVE = "TS TD 2H 9C 3D 5C"
"""A 12 against a ten, which draws to 15 and then to 20."""


@pytest.fixture
async def solved(house):
    await house.solutions.solve(Rules())


async def commit(house, *changes, server=HOME):
    await house.store.commit(server, secrets.token_hex(8), house.clock(), changes)


async def earned(house, person="p1"):
    return set(await house.context.read(HOME, stored.EARNED_TITLES.of(person)))


async def run_of(house):
    return (await house.context.read(HOME, stored.TALLIES.of("p1"))).get("best_moves", 0)


async def begin_run(chat, house, length):
    await chat.type("p1", "daily")
    await commit(house, Count(stored.TALLIES.of("p1"), {"best_moves": length}))


async def solo(chat, cards, hand, moves):
    cards.stack(hand)
    await chat.type("p1", "solo 10")
    for move in moves.split():
        answer = await chat.type("p1", "hint" if move == "hint" else f"play {move}")
    return answer


@pytest.mark.usefixtures("solved")
async def test_a_title_is_told_once_with_the_click_that_earns_it_and_worn_if_asked(chat, cards):
    cards.stack(SEVENS)
    await deal(chat, "p1")
    news = (await chat.press("p1", "Hit")).last
    assert "You have earned the title Triple Seven: “Reach 21 with three sevens" in news.text
    assert "Triple Seven" not in chat.table().text
    worn = await chat.click("p1", news, "Wear Triple Seven")
    assert "You now wear Triple Seven" in worn.text
    assert "[Triple Seven]" in chat.table().text
    assert "[Triple Seven]" in (await chat.type("p2", "leaderboard")).text
    cards.stack(SEVENS)
    await chat.type("p1", "solo 10")
    again = (await chat.type("p1", "solo hit")).text
    assert ("wins 10" in again, "earned" in again) == (True, False)


@in_terminal
@pytest.mark.usefixtures("solved")
@pytest.mark.parametrize(
    ("hand", "moves", "titles"),
    [
        ("8S 6D 8H TC 8D 8C TS TH KS KH TD", "split" + " split stand stand" * 2, {"four-hands"}),
        ("8S 6D 8H TC 8D 8C TS TH KS 9H AD", "split" + " split stand stand" * 2, set()),
        ("TS 6D TH TC TD KC QS QH KS KH JD", "split" + " split stand stand" * 2, set()),
        ("8S 6D 8H TC 3S 3H TS TH TD", "split double double", {"two-doubles"}),
        ("8S 6D 8H TC 3S 3H TS 2H 2D", "split double double", set()),
        ("8S 6D 8H TC 3S TH TS TD", "split double stand", set()),
        ("2S TD 3H 9C 2D 4C 4D 6S", "hit hit hit hit", {"long-21"}),
        ("2S TD 3H 9C 2D 4C 4D 5S", "hit hit hit hit stand", set()),
        ("2S TD 3H 9C 2D 4C TS", "hit hit hit", set()),
        ("7S 6D 7H 9C 7D", "hit", set()),
    ],
)
async def test_a_rare_hand_must_be_whole_and_well_played(chat, cards, house, hand, moves, titles):
    await solo(chat, cards, hand, moves)
    assert (await house.stats.record(HOME, "p1")).rounds == 1
    assert await earned(house) == titles


@in_terminal
@pytest.mark.usefixtures("solved")
@pytest.mark.parametrize(
    ("before", "hand", "moves", "after", "is_earned"),
    [
        (46, TWELVE, "hit hit stand", 49, False),
        (47, TWELVE, "hit hit stand", 50, True),
        (49, TWELVE, "hit stand", 0, True),
        (49, "TS 6D 3H TC 7D TD", "hit stand", 1, False),
        (49, TWELVE, "hint hit hit stand", 2, False),
    ],
)
async def test_a_run_is_of_best_moves_in_order_without_a_hint(
    chat, cards, house, before, hand, moves, after, is_earned
):
    await begin_run(chat, house, before)
    answer = await solo(chat, cards, hand, moves)
    assert (await run_of(house), "By the Book" in answer.text) == (after, is_earned)


@in_terminal
@pytest.mark.usefixtures("solved")
@pytest.mark.parametrize("lines", [["leave"], ["hint", "leave"]])
async def test_an_absence_ends_a_run_even_if_it_cost_nothing(chat, cards, house, lines):
    await begin_run(chat, house, BEST_MOVES_RUN - 1)
    cards.stack(WIN)
    await deal(chat, "p1")
    for line in lines:
        await chat.type("p1", line)
    assert (await house.stats.record(HOME, "p1")).rounds == 1
    assert (await run_of(house), await earned(house)) == (0, set())


@in_terminal
async def test_a_forced_move_leaves_a_run_as_it_is(chat, cards, house):
    await begin_run(chat, house, 9)
    await chat.type("you", "admin chips set @p1 10")  # So that p1 cannot buy a card.
    cards.stack("TS TD 2H 9C 8D")
    for line in "solo 10 pontoon", "play twist", "play stick":
        await chat.type("p1", line)
    assert (await house.coach.report(HOME, "p1")).correct == 2
    assert await run_of(house) == 10


@in_terminal
async def test_a_round_that_waits_for_a_solve_counts_once_it_is_graded(chat, cards, house):
    await begin_run(chat, house, BEST_MOVES_RUN - 1)
    cards.stack(WIN)
    await deal(chat, "p1")
    with pytest.MonkeyPatch.context() as patch:  # So that the job waits for its timer.
        patch.setattr(house.context.feed, "publish", lambda *_: None)
        await chat.type("p1", "play stand")
    assert await earned(house) == set()
    await house.jobs.finish_all(HOME, GradeRound)
    assert (await run_of(house), await earned(house)) == (BEST_MOVES_RUN, {"best-moves"})


@in_terminal
@pytest.mark.usefixtures("solved")
@pytest.mark.parametrize(("hand", "after"), [(WIN, 0), ("AS 9D KH 8C", 49)])
async def test_a_failed_grading_ends_the_run_of_whoever_decided(
    chat, cards, house, monkeypatch, caplog, hand, after
):
    await begin_run(chat, house, 49)
    monkeypatch.setattr(GradeRound, "grades", lambda *_: 1 / 0)
    await solo(chat, cards, hand, "stand")
    await house.jobs.finish_all(HOME, GradeRound)
    assert "A round went ungraded" in caplog.text
    caplog.clear()
    assert (await run_of(house), await earned(house)) == (after, set())


@in_terminal
@pytest.mark.parametrize("count", [4, 5])
async def test_company_is_five_people_and_no_bot(chat, cards, house, count):
    people = [f"p{number}" for number in range(1, count + 1)]
    cards.stack(deal_to(*["win"] * 5))
    await house.solutions.solve(Rules())
    await chat.type("p1", "join")
    if count < 5:
        await chat.type("p1", "bots add basic")
    await deal(chat, *people)
    for person in people:
        last = await chat.type(person, "play stand")
    assert (await house.stats.record(HOME, "p1")).rounds == 1
    told = last.text, (await chat.type("p1", "balance")).text
    assert ["Good Company" in text for text in told] == [count == 5] * 2


@in_terminal
async def test_a_final_of_five_is_good_company(chat, cards, house, wait):
    people = [f"p{number}" for number in range(1, 6)]
    cards.stack(deal_to(*["win"] * 5))
    await begin(chat, *people)
    await play_hand(chat, wait, dict.fromkeys(people, 10))
    assert [await earned(house, each) for each in people] == [{"company"}] * 5


@in_terminal
@pytest.mark.parametrize(("count", "cup"), [(3, set()), (4, {"tournament-win"})])
async def test_finalists_and_a_winner_among_four(chat, cards, house, wait, count, cup):
    people = [f"p{number}" for number in range(1, count + 1)]
    cards.stack(deal_to(*["win"] * count) * 3)
    await begin(chat, *people)
    for hand in range(3):
        in_turn = people[hand:] + people[:hand]
        await play_hand(chat, wait, {each: 100 if each == "p2" else 10 for each in in_turn})
    assert await earned(house, "p1") == {"finalist"}
    assert await earned(house, "p2") == {"finalist", *cup}


@in_terminal
async def test_a_title_needs_no_wallet_and_lasts_until_an_erasure(chat, house, redis):
    await commit(house, Award("p1", EarnedTitle.PUZZLE_WEEK))
    (key,) = re.findall(r"\[(\w+)\] Wear Clockwork", (await chat.type("p1", "shop")).text)
    assert "You now wear Clockwork" in (await chat.type("p1", key)).text
    await chat.type("p1", "me phrase lucky")
    (profile,) = await redis.keys("*:profile:*")
    assert ((await house.context.person(HOME, "p1")).wallet, await redis.ttl(profile)) == (None, -1)
    await chat.type("p1", "shop wear none")
    assert await redis.ttl(profile) > 0

    await chat.type("p1", "shop wear clockwork")
    await confirm(chat, "p1", "me forget")
    await commit(house, Award("p1", EarnedTitle.COMPANY, needs_wallet=True))
    assert (await redis.keys("*:p1"), await redis.ttl(profile) > 0) == ([], True)


@in_terminal
async def test_a_title_worn_after_an_erasure_shows_a_return_and_mints_no_chips(chat, house, redis):
    await chat.type("you", "admin chips set @p1 40")
    await confirm(chat, "p1", "me forget")
    await commit(house, Award("p1", EarnedTitle.PERFECT_PUZZLE))
    await chat.type("p1", "shop wear sharp mind")
    assert await redis.ttl(*await redis.keys("*:profile:*")) > 0
    await chat.type("p2", "give @p1 5")
    assert (await house.context.person(HOME, "p1")).wallet == 45


@in_terminal
async def test_a_reset_keeps_a_title_and_its_news(chat, house, redis):
    await chat.type("p2", "give @p1 5")
    await commit(house, Award("p1", EarnedTitle.COMPANY))
    await redis.lpush(key := (await redis.keys("*:news:p1"))[0], "{")
    await confirm(chat, "you", "admin chips reset")
    assert await redis.llen(key) == 2
    news = (await chat.type("p1", "help")).last.text
    assert ("has reset" in news, "Good Company" in news, "gave you" in news) == (True, True, False)
    assert await earned(house) == {"company"}


@in_terminal
async def test_the_shop_says_how_each_is_earned_even_if_it_is_damaged(chat, house, redis):
    await commit(house, Award("p1", EarnedTitle.FINALIST))
    await chat.type("you", "admin shop add Regular price 5")
    await redis.hset(*await redis.keys("*:shop"), "json", "{")
    shop = (await chat.type("p1", "shop")).messages[0]
    assert "earned 1 of the 12" in shop.text
    page = (await chat.click("p1", shop, "Titles to earn")).last
    assert "Finalist (yours): Play in a tournament's final." in page.text
    assert "you wear it" in (await chat.click("p1", page, "Wear Finalist")).text
    for line, why in ("buy hydra", "cannot be bought"), ("wear hydra", "not earned Hydra yet"):
        refusal = (await chat.type("p1", f"shop {line}")).text
        assert why in refusal
        assert "Win four split hands" in refusal


async def test_all_twelve_fit_in_the_news_and_the_shop_in_every_language(chat, house, redis):
    await chat.type("p1", "daily")
    server, _ = owner_of(*await redis.keys("*:balances"))
    (person,) = [each async for each in house.store.books.wallet_owners(server)]
    for code, locale in LOCALES.items():
        await chat.type("you", f"admin settings language {code}")
        await redis.delete("none", *await redis.keys("*:earned:*"))
        await commit(house, *(Award(person, title) for title in EarnedTitle), server=server)
        shop, news = (await chat.type("p1", "shop")).messages
        page = (await chat.click("p1", shop, locale.text("Titles to earn"))).last
        for name, _ in EARNED.values():
            assert locale.text(name) in news.text
            assert locale.text(name) in page.text
            assert locale.text("Wear {title}", title=name) in news.buttons.keys() & page.buttons


def test_no_shop_can_list_an_earned_name_or_an_imitation():
    names = [locale.text(name) for name, _ in EARNED.values() for locale in LOCALES.values()]
    decorated = "GOLD-CUP", "🏅 Hydra", "Hydra+", "Hydra™", "Hydra!", "⭐ ГИДРА"
    swapped = "GoId Cup", "G0ld Cup", "Go|d Cup", "Hydr@", "Good Cornpany", "G0ldpokal"
    mixed = "Hydrа", "Ηydra", "By the Βook", "Γидра", "Kак чacы", "3оркий глаз"  # noqa: RUF001
    for name in *names, *decorated, *swapped, *mixed:
        with pytest.raises(Declined):
            read_new_title(name)


def test_an_honest_name_may_have_an_earned_name_in_it():
    for name in "Hydra Slayer", "Semi-Finalist", "Finalist 3", "Gold Cub", "Ύδρα", "🏅":
        assert read_new_title(name)[1] == name


@in_terminal
async def test_a_listing_from_before_a_name_was_earned_is_still_sold_and_worn(chat, house):
    await commit(house, save(stored.SHOP.of(), Shop(listings=(Listing("old", "Finalist", 5),))))
    await commit(house, Award("p1", EarnedTitle.FINALIST))
    assert "Finalist is yours for good" in (await confirm(chat, "p2", "shop buy Finalist")).text
    await chat.type("p2", "shop wear none")
    for person, title_id in ("p1", "finalist"), ("p2", "old"):
        await chat.type(person, "shop wear Finalist")
        assert (await house.context.person(HOME, person)).profile.worn.id == title_id


@in_terminal
@pytest.mark.parametrize("line", ["practice", "practice count", "me phrase lucky"])
async def test_what_is_kept_without_a_wallet_lists_the_server_as_having_data(chat, house, line):
    answer = await chat.type("p1", line)
    if line == "practice count":
        await chat.click("p1", answer.last, next(iter(answer.last.buttons)))
    assert list(await house.store.servers.deletion_times("terminal")) == [HOME]
