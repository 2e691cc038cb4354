"""Steps that many scenarios share."""

import re


async def balance(chat, person, **where):
    answer = await chat.type(person, "balance", **where)
    return int(re.search(r"You have ([\d,]+) chip", answer.text)[1].replace(",", ""))


async def seat(chat, *people, **where):
    for person in people:
        await chat.type(person, "join", **where)


async def deal(chat, *people, bet="Bet 100", **where):
    await seat(chat, *people, **where)
    for person in people:
        await chat.press(person, bet, **where)


async def confirm(chat, person, line):
    question = (await chat.type(person, line)).messages[0]  # News may follow it.
    return await chat.click(person, question, next(iter(question.buttons)))


def fake_of(chat):
    return getattr(chat, "fake", None) or chat.slack
