"""The simulator's short version. `python -m benchmarks.faults` is the long one."""

from functools import partial

import pytest

from tests.fakes.redis import RedisNodes, RedisServer
from tests.faults.simulator.crowd import GAMES
from tests.faults.simulator.run import IN_LONG_RUNS, IN_TOURNAMENTS, Broken, simulate

# Each guard's text, what goes wrong without it, and the faults that bring that out soon.
GUARDS = {
    "fencing": (
        "return refuse('lock expired')",
        "a move was overwritten",
        {"lock expired under its holder": 0.1},
    ),
    "once only": (
        "if committed_by == plan.attempt then return done() end\n"
        "if committed_by then return refuse('done') end",
        "was applied twice",
        {"duplicated interaction": 0.3},
    ),
    "overdraft": (
        "return refuse('overdraft')",
        "was overdrawn",
        {"slow commit": 0.3, "wallet emptied under a bet": 1},
    ),
}


@pytest.fixture(scope="module")
def url():
    """A server of its own, since a run takes away its memory."""
    with RedisServer(appendonly="no") as server:
        yield server.url


def test_no_fault_sends_a_chip_astray(url):
    """The first seed's bots share the servers out, and the second's all serve them all."""
    run = partial(simulate, url, storms=3, actions_per_storm=70, contests=[0])
    reports = [run(1), run(5)]
    assert all(report.counts["rounds"] > 10 for report in reports)
    assert sum(report.faults.total() for report in reports) > 60
    assert all(any(report.counts[f"rounds of {game}"] for report in reports) for game in GAMES)
    untried = (set(reports[0].untried) & set(reports[1].untried)) - set(IN_LONG_RUNS)
    for seed in range(6, 12):  # Any change of the code changes what a seed happens to try.
        if untried - set(IN_TOURNAMENTS):
            untried &= set(run(seed).untried)
    assert untried == set(IN_TOURNAMENTS)
    assert reports[0].history != reports[1].history


def test_nor_in_a_tournament(url):
    """The seeds after the first are for when it no longer happens to play one to its prizes."""
    runs = (simulate(url, seed, 1, actions_per_storm=300, contests=[1]) for seed in range(2, 20))
    wanted = {"qualifier rounds", "final rounds", "buy-ins pooled"}
    assert any(wanted.isdisjoint(report.untried) for report in runs)


def test_nor_on_a_cluster():
    with RedisNodes(appendonly="no") as cluster:
        report = simulate(cluster.url, seed=3, storms=1, actions_per_storm=60, contests=[0.2])
        assert report.counts["rounds"]
        assert report.counts["tournaments that reached: entries"]
        assert sum(bool(node.call("DBSIZE")) for node in cluster.nodes) > 1


def test_a_seed_replays_its_run(url):
    first, again = (
        simulate(url, 2, storms=1, actions_per_storm=30, contests=[0.2]) for _ in range(2)
    )
    assert first == again


@pytest.mark.parametrize(("cut", "problem", "stress"), GUARDS.values(), ids=GUARDS)
def test_it_finds_a_guard_cut_out_of_the_commit(url, cut, problem, stress):
    found = ""
    for seed in range(18, 33):
        try:
            simulate(url, seed, 3, actions_per_storm=200, cut=cut, stress=stress, contests=[0])
        except Broken as broken:
            found = str(broken)
        if problem in found:  # A missing guard can show in another way first.
            break
    assert found.startswith(f"seed {seed}")
    assert problem in found


async def no_tournaments(call):
    return []


@pytest.mark.parametrize(
    ("guard", "stub", "problem"),
    [
        ("core.house.store.request.CommitGate.check", lambda _: None, "after it had failed"),
        (
            "core.chat.dispatch.call.Call.begun_tournaments",
            no_tournaments,
            "came out of their wallet",
        ),
    ],
    ids=["late interactions", "typed bets"],
)
def test_it_finds_chips_moved_against_their_owners_intent(url, monkeypatch, guard, stub, problem):
    def run_seeds():
        for seed in range(1, 40):
            simulate(url, seed, 1, 150, stress={"delayed interaction": 0.1}, contests=[0.8])

    monkeypatch.setattr(guard, stub)
    with pytest.raises(Broken, match=problem):
        run_seeds()
