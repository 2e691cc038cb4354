import asyncio

from core.chat.dispatch.pacer import Pacer


def start(pacer, started, queues, most_seconds=60):
    async def task(queue):
        if await pacer.wait(queue, most_seconds):
            started.append(queue)

    return [asyncio.create_task(task(queue)) for queue in queues]


async def test_a_few_tasks_start_in_each_pass_and_the_first_do_not_wait():
    started, counts = [], []
    tasks = start(Pacer(2), started, "aaaaaaa")
    while not all(task.done() for task in tasks):
        await asyncio.sleep(0)
        counts.append(len(started))
    assert counts[0] == 2
    assert sorted(set(counts)) == [2, 4, 6, 7]


async def test_a_long_queue_does_not_hold_up_a_short_one():
    started = []
    await asyncio.gather(*start(Pacer(1), started, "aaaaaabbc"))
    assert "".join(started) == "aabcabaaa"


async def test_a_task_that_waited_too_long_or_was_cancelled_takes_no_turn():
    pacer, started = Pacer(1), []
    tasks = start(pacer, started, "a")
    tasks += start(pacer, started, "bbb", most_seconds=-1)
    cancelled, last = start(pacer, started, "bb")
    await asyncio.sleep(0)
    cancelled.cancel()
    await asyncio.sleep(0)
    await asyncio.sleep(0)
    assert last.done()
    await asyncio.gather(*tasks)
    assert started == ["a", "b"]
