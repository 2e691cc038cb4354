import csv
import json
import re
from decimal import Decimal

import pytest

from core.chat.files.balances import csv_rows, json_rows, writing
from core.chat.files.balances.reading import MAX_BYTES, read_balances
from core.chat.files.balances.writing import dump_holdings
from core.chat.text.declined import Declined
from core.house.chips.transfers import Holding

ANN, BOB = "261674810914897931", "1080821761460928512"
BOTH = {ANN: 1250, BOB: 7}


def person_meant(text):
    found = re.fullmatch(r"(\d{17,20})|<@!?(\d+)>", text)
    return found and (found[1] or found[2])


def read(content):
    if isinstance(content, str):
        content = content.replace("ANN", ANN).replace("BOB", BOB).encode()
    return read_balances(content, person_meant)


def amounts(*typed):
    rows = "".join(f"{int(ANN) + number};{each}\n" for number, each in enumerate(typed))
    return list(read("id;chips\n" + rows).amounts.values())


def refusal(content):
    with pytest.raises(Declined) as caught:
        read(content)
    return str(caught.value)


@pytest.mark.parametrize(
    "content",
    [
        "user_id,chips\nANN,1250\nBOB,7",
        "\ufeffBalance;USER\r\n1250;ANN\r\n7;BOB\r\n",
        "Total\tname\t User ID \r1,250\ta;b,c\tANN\r7\t\tBOB",
        f"id\tchips\n{ANN}\t1250\n{BOB}\t7".encode("utf-16"),
        f"id,chips,name\n{ANN},1250,Zoë\n{BOB},7,".encode("cp1252"),
        'ANN, "1,250"\n\nBOB, 7',
        "ANN;1,250\nBOB;7",
        ",1250,ANN,\n,7,BOB,",
        "<@ANN> 1,250\n<@!BOB>  7",
        "[Guild] chips, May;;\n;;\nrank;id;total\n1;ANN;1250\n;;\n2;BOB;7\n",
        'sep=,\nid,user,chips,total,note\n1,ANN,1250,9,"a\nb"\n2,BOB,7,9',
        "user,id,chips\nann,ANN,1250\nuser,id,chips\nbob,BOB,7\nann,<@ANN>,1250.0",
        'id,chips\n\'ANN,1250\n="BOB",7',
        "```\nANN,1250\nBOB,7\n```\n",
        '[{"rank": "1", "user_id": "ANN", "cash": 9, "total": 1250}, {"user_id": BOB, "total": 7}]',
        '\ufeff{"users": [{"user_id": "ANN", "total": "1250"}, {"user_id": "BOB", "total": 7e0}]}',
    ],
)
def test_however_it_is_laid_out_a_file_says_the_same(content):
    assert read(content) == (BOTH, 1)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (["1,250", "1 250", "1\u202f250", "1'250", "$1,250", "1250 €", "1.25k"], [1250] * 7),
        (["-5", "−5", "(5)", "-$5", "($5)", "+5", "5."], [-5] * 5 + [5] * 2),
        (["1.250", "1.250.000"], [1250, 1_250_000]),
        (["1.250", "2,5", "1,255"], [1250, "2.5", "1.255"]),
        (["1.250", "1,250.75", "1,25,000"], ["1.25", "1250.75", 125_000]),
        (["Infinity", "-Infinity", "∞", "1.23457E+15"], ["inf", "-inf", "inf", "1.23457e15"]),
    ],
)
def test_amounts(typed, meant):
    assert amounts(*typed) == list(map(Decimal, meant))


@pytest.mark.parametrize(
    ("content", "why"),
    [
        ("id,chips\nANN,5\n\n1.23457E+17,5", "Row 4: A spreadsheet has rounded the id “1.23457E"),
        ("1,23457E+17;5", "Row 1: A spreadsheet has rounded"),
        ("80821761460928500,1\n261674810914897000,5\n261674810914897000,6", "Row 2: The long ids"),
        ("261674810914897000,5\n361674810914897000,6\nBOB,1", "Row 1: The long ids"),
        ("user_id,chips,\nANN,1,250", "Row 2: “1,250” could be one amount"),
        ("user_id,chips,name\nANN,1,250", "Row 2: “1,250” could be one amount"),
        ("ANN,5\nBOB,5\n<@ANN>,6", f"Row 3: “<@{ANN}>” has another amount in row 1"),
        ("Ann,5\nBOB,5", "Row 1: “Ann” is not a person's id"),
        ("id,chips\n,5", "Row 2: The id is missing"),
        ("id,chips\nANN", "Row 2: The amount is missing"),
        ("<@ANN>,lots\nBOB,5", "Row 1: “lots” is not an amount"),
        *[(f"id;chips\nANN;{bad}", "not an amount") for bad in ("NaN", "1,2,3", "5$5", "9" * 999)],
        ("ANN;1.250\nBOB;1,250", "Row 1: “1.250” could be 1 or 1,250"),
        ("ANN;1,250\nBOB;2,5\nBOB;2.5", "Row 1: “1,250” could be"),
        ("ANN,1.23457E+11", "may have lost digits"),
        ("id,chips\nANN,1,250", "Row 2: “250” is in a column that has no header"),
        ("ANN,5\nBOB,1,250", "Row 2: “250” is in a column"),
        ("Our chips\nmember,coins\nANN,5", "Row 2: “member,coins” is neither a header"),
        ("Our chips\nANN,5", "Row 1: “Our chips” is neither"),
        ("ANN,5,6", "Row 1: “261674810914897931,5,6” is neither"),
        ("id,balance,total\nANN,5,6", "Row 1: Two columns could be meant: “balance” and “total”"),
        ("id,ID,chips\nANN,BOB,6", "Two columns could be meant"),
        ("ANN,5\nid,chips\nBOB,5", "Row 1: This balance stands above the header"),
        ('id,chips,name\nANN,5,"Ann\nBOB,5,Bob', "Row 2: That is not CSV"),
        pytest.param("ANN,5" + "," * 30_000, "Row 1: A row can have at most", id="wide"),
        (b"PK\x03\x04\x14\x00", ".xlsx"),
        *[(empty, "names nobody") for empty in ("", " \n", "id,chips\n,", "[]", '{"users": []}')],
        ('[{"user_id": "ANN", "total": 5}, {"user_id": "BOB", "total": null}]', "Row 2: It needs"),
        ('[{"user_id": "ANN", "total": true}]', "Row 1: It needs"),
        ('[{"user_id": "ANN", "total": NaN}]', "Row 1: “NaN” is not an amount"),
        ('[{"user_id": 1.23457e17, "total": 5}]', "Row 1: A spreadsheet has rounded"),
        ('[{"user_id": "ANN", "total": 5, "total": 6}]', "“total” twice"),
        ('[{"user_id": "ANN", "total": 1e99999999999999999999}]', "endless number"),
        ('[{"user_id": "ANN",\n}]', "line 2"),
        ('{"message": "401: Unauthorized"}', "not a leaderboard"),
        pytest.param("[" * 5000, "nested too deeply", id="deep"),
        pytest.param("[" + "[]," * 300_000, "holds more than", id="many lists"),
    ],
)
def test_a_refusal_names_the_row_and_the_cause(content, why):
    assert why in refusal(content)


def test_one_id_among_others_or_in_a_mention_may_end_in_zeros():
    assert len(read("261674810914897000,5\nBOB,5").amounts) == 2
    assert len(read("<@261674810914897000>,5").amounts) == 1


@pytest.mark.parametrize("pages", [3, "3", 3.0])
def test_a_page_tells_how_many_there_are(pages):
    page = {"users": [{"user_id": ANN, "total": "Infinity"}], "page": 2, "total_pages": pages}
    assert read(json.dumps(page)) == ({ANN: Decimal("inf")}, 3)


def test_a_file_past_a_limit_is_refused(monkeypatch):
    for module in csv_rows, json_rows:
        monkeypatch.setattr(module, "MAX_ROWS", 2)
    assert read("id,chips\n\nANN,1250\nBOB,7").amounts == BOTH
    assert "more than 100,000 rows" in refusal("ANN,5\n" * 3)
    assert "more than 100,000 rows" in refusal("[{}, {}, {}]")
    assert "over 32 MB" in refusal(bytes(MAX_BYTES + 1))


@pytest.mark.parametrize(
    ("name", "cell"),
    [
        *[(name, name) for name in ("", "Ann", 'Zoë "Z", Lee')],
        *[(name, f"'{name}") for name in ("=1+1", "+1", "-x", "@a", "007", "May 5", "TRUE")],
        ("a;=A", "a;'=A"),
    ],
)
def test_an_export_holds_nothing_that_a_spreadsheet_would_alter(name, cell):
    (file,) = dump_holdings([Holding(BOB, 7, name), Holding(ANN, 123_456_789_012, "")])
    assert list(csv.reader(file.decode("utf-8-sig").splitlines())) == [
        ["user_id", "chips", "name"],
        [f"<@{ANN}>", "123,456,789,012", ""],
        [f"<@{BOB}>", "7", cell],
    ]
    assert read(file).amounts == {ANN: 123_456_789_012, BOB: 7}


@pytest.mark.parametrize(("limit", "value"), [("MAX_ROWS", 1), ("_MOST_BYTES", 70)])
def test_a_large_export_comes_in_parts_that_each_import(monkeypatch, limit, value):
    monkeypatch.setattr(writing, limit, value)
    files = dump_holdings(Holding(person, chips, "") for person, chips in BOTH.items())
    assert [read(file).amounts for file in files] == [{ANN: 1250}, {BOB: 7}]


def test_a_point_in_json_is_a_decimal_point():
    assert int(*read('[{"user_id": "ANN", "total": "12.345"}]').amounts.values()) == 12
