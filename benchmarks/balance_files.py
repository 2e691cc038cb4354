"""The time and memory that reading a file of balances takes, for the largest and the worst files.

uv run --group benchmarks python -m benchmarks.balance_files

Each file is read in a new process. Its memory is the rise of that process's peak, once it holds
the file's bytes. Only Linux tells that peak.
"""

import json
import re
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from adapters.discord.markup import read_mentions
from benchmarks.speed.report import Report
from core.chat.files.balances.reading import MAX_BYTES, Undecided, read_balances
from core.chat.files.balances.rows import MAX_ROWS
from core.chat.text.declined import Declined
from core.chat.text.locale import ENGLISH

ID = 10**18 + 1
INVISIBLE = "".join(map(chr, range(0xE0020, 0xE0080)))
"""Letters that a cell may hold without changing its meaning."""
_SNOWFLAKE = re.compile("[1-9][0-9]{16,19}")


def csv_of(start, row, rows=MAX_ROWS, end=""):
    """As many of the rows as fit, each with an id of its own in place of {id}."""
    size = len(row.replace("{id}", str(ID)).encode())
    rows = min(rows, (MAX_BYTES - len((start + end).encode())) // size)
    return (
        start + "".join(row.replace("{id}", str(ID + 7 * n)) for n in range(rows)) + end
    ).encode()


def json_of(start, row, rows=MAX_ROWS, end="]"):
    return csv_of(start, row + ",", rows, end).removesuffix(f",{end}".encode()) + end.encode()


def filled(start, middle, end=""):
    times = (MAX_BYTES - len((start + end).encode())) // len(middle.encode())
    return (start + middle * times + end).encode()


def web_leaderboard():
    ids = [str(ID + 7 * n) for n in range(MAX_ROWS)]
    balances = [{"rank": "1", "user_id": each, "cash": 1, "bank": 2, "total": 3} for each in ids]
    users = [{"id": each, "username": "😀", "avatar": "a" * 32, "bot": False} for each in ids]
    return json.dumps({"balances": balances, "users": users}, ensure_ascii=False, indent=1).encode()


def wide_lists():
    row = {"id": str(ID)} | {f"{n:x}": "é1" for n in range(990)}
    return json.dumps({f"list{n}": [row] * 4 + [{}] * 96 for n in range(10)}).encode()


FILES = {
    "CSV, plain": partial(csv_of, "user_id,chips\n", '{id},"1,250"\n'),
    "CSV, cash and bank in euros": partial(csv_of, "id;cash;bank\n", "<@{id}>;1 250,5 €;7,5 €\n"),
    "CSV, with a total": partial(
        csv_of, "id;cash;bank\n", "{id};1.250;7,5\n", end="Summe;125750000;0"
    ),
    "CSV, one row over quoted lines": partial(filled, f"id,chips\n{ID},5,", '"a\n",'),
    "CSV, one line": partial(filled, "😀", "a"),
    "CSV, one quoted cell": partial(filled, '"', "\n"),
    "CSV, empty lines": partial(filled, f"{ID},5", "\n"),
    "CSV, empty cells": partial(filled, f"{ID},5\n", "," * 31 + "\n"),
    "CSV, wide empty rows": partial(filled, "", "," * 19_000 + "\n"),
    "CSV, repeated headers": partial(filled, f"id,chips\n{ID},5\n", "id,chips\n"),
    "CSV, repeated wide headers": partial(filled, "", "id,chips" + ",a" * 9000 + "\n"),
    "CSV, wide rows": partial(csv_of, "", "{id}" + ",é" * 9000 + ",5\n"),
    "CSV, every delimiter": partial(filled, "", "é1\té2;é3,é4 " * 1600 + "\n"),
    "CSV, columns of ids": partial(csv_of, "", "<@{id}>,1," * 700 + "\n"),
    "CSV, long notes": partial(csv_of, "id,chips,note\n", "{id},5,😀" + "a" * 300 + "\n"),
    "CSV, long amounts": partial(
        csv_of, "id;cash;bank\n", "{id}" + (";1" + ",000" * 38) * 2 + "\n"
    ),
    "CSV, long decimals": partial(
        csv_of, "id;cash;bank\n", "{id}" + (";1." + "1" * 150) * 2 + "\n"
    ),
    "CSV, short forms": partial(csv_of, "id;cash;bank\n", "'{id};*1.5k* chips;*1.5k* chips\n"),
    "CSV, invisible letters": partial(
        csv_of, "id;cash;bank\n", f"{{id}}{INVISIBLE[:26]}" + f";1k{INVISIBLE[:26]}" * 2 + "\n"
    ),
    "CSV, slow letters at the top": partial(filled, "", f"1{INVISIBLE};2,3\t4 " * 190 + "\n"),
    "JSON, a leaderboard": partial(
        json_of, "[", '{"rank": "1", "user_id": "{id}", "cash": 1, "bank": 2, "total": 3}'
    ),
    "JSON, two lists": web_leaderboard,
    "JSON, ids as keys": partial(json_of, "{", '"{id}":{"cash":"1,250","bank":1.5}', end="}"),
    "JSON, wide rows": partial(
        json_of, "[", '{"id":{id},"total":1' + "".join(f',"k{n}":1.5' for n in range(17)) + "}"
    ),
    "JSON, nested rows": partial(json_of, "[", '{"id":{id},"total":1,"a":[{},{},{"b":"😀"}]}'),
    "JSON, long notes": partial(json_of, "[", '{"id":{id},"total":1,"a":"😀' + "a" * 280 + '"}'),
    "JSON, one text": partial(filled, '{"a":"😀', "a", '"}'),
    "JSON, one number": partial(filled, '{"a":', "1", "}"),
    "JSON, white space": partial(filled, f'{{"{ID}":5', " \n", "}"),
    "JSON, numbers": partial(json_of, "[[],", "10", 1_900_000),
    "JSON, keys": partial(json_of, "{", '"é{id}":{}', 200_000, "}"),
    "JSON, deep objects": partial(
        json_of, "{", '"k{id}":' + '{"a":' * 6 + "1" + "}" * 6, 60_000, "}"
    ),
    "JSON, deep arrays": partial(json_of, "[", "[" * 500 + "]" * 500, 390),
    "JSON, wide lists": wide_lists,
}


def person_meant(text):
    """As on Discord."""
    if _SNOWFLAKE.fullmatch(text):
        return text
    return mentions[0].id if len(mentions := read_mentions(text)) == 1 else None


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1.024e-3


def read(path):
    content = path.read_bytes()
    before, started = megabytes("VmRSS"), time.perf_counter()
    try:
        result = read_balances(content, person_meant, ENGLISH)
        outcome = "a menu" if isinstance(result, Undecided) else f"{len(result.amounts):,} wallets"
    except Declined as refusal:
        outcome = f"refused: {str(refusal)[:50]}"
    return time.perf_counter() - started, megabytes("VmHWM") - before, outcome


def measure(report):
    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, max_tasks_per_child=1) as pool,
    ):
        for name, make in FILES.items():
            size = (path := Path(folder, "file")).write_bytes(make())
            seconds, memory, outcome = pool.submit(read, path).result()
            figure = f"{seconds:.1f} s, {memory:.0f} MB for {size / 1e6:.0f} MB; {outcome}"
            report.target(name, figure, "5 s and 200 MB", seconds < 5 and memory < 200)


if __name__ == "__main__":
    measure(report := Report())
    sys.exit(report.has_misses)
