import csv
import json
import re
from decimal import Decimal

import pytest

from core.chat.files.balances import reading, writing
from core.chat.files.balances.reading import MAX_BYTES, read_balances
from core.chat.files.balances.writing import dump_holdings
from core.chat.text.declined import Declined
from core.chat.text.import_words import choice_words, file_words
from core.chat.text.languages import LOCALES
from core.chat.text.locale import ENGLISH
from core.house.chips.transfers import Holding

ANN, BOB = "261674810914897931", "1080821761460928512"
BOTH = {ANN: 1250, BOB: 7}


def person_meant(text):
    """As on Discord, where a mention is found anywhere in a text."""
    found = re.search(r"^(\d{17,20})$|<@!?(\d+)>", text)
    return found and (found[1] or found[2])


def read(content, locale=ENGLISH, choice=None):
    if isinstance(content, str):
        content = content.replace("ANN", ANN).replace("BOB", BOB).encode()
    return read_balances(content, person_meant, locale, choice)


def menu(content):
    choices = read(content).choices
    return [choice_words(each, choices, ENGLISH) for each in choices]


def notes(content):
    return " ".join(str(Declined(each)) for each in file_words(read(content).notes))


def amounts(*typed, language="en"):
    rows = "".join(f"{int(ANN) + number};{each}\n" for number, each in enumerate(typed))
    return list(read("id;chips\n" + rows, LOCALES[language]).amounts.values())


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
        "Our chips\nANN,1250\nBOB,7",
        "Our chips, May\nMitglied,Münzen\nANN,1250\nBOB,7",
        "ANN,Ann,1250\nBOB,,7",
        ",member,coins\n0,ANN,1250\n1,BOB,7",
        "guild,member,coins\n811111111111111111,ANN,1250\n811111111111111111,BOB,7",
        "Rank,user_id,member,coins\n1,17,ANN,1250\n2,18,BOB,7",
        "#,member,coins\n1,ANN,1250\n2,BOB,7\n3,BOB,7",
        "user_id,total,2025,bank\nANN,1250,1,1\nBOB,7,1,1",
        "id,balance,Total %,cash\nANN,1250,99,1\nBOB,7,1,1",
        "id,balance,total\nANN,5,1250\nBOB,5,7",
        "id,balance,cash,bank\nANN,1250,250,1000\nBOB,7,7,0",
        "id,Wallet,Bank Balance,bank_limit\nANN,-50,1300,9000\nBOB,7,,9000",
        "member;coins\nANN;1250\nBOB;7\nSumme;1257",
        "id,name,chips\nANN,,1250\nBOB,,7\n,Total,=SUM(C2:C3)",
        '[["ANN", 1250], [BOB, 7]]',
        '{"ANN": {"cash": 250, "bank": 1000, "items": {"hat": 1}}, "BOB": {"cash": 7}}',
        '{"v": 2, "811111111111111111": {"ANN": {"balance": 1250}, "BOB": {"balance": 7}}}',
        '{"data": [{"user": {"id": "ANN"}, "coins": 1250}, {"user": {"id": "BOB"}, "coins": 7}]}',
    ],
)
def test_however_it_is_laid_out_a_file_says_the_same(content):
    assert read(content).amounts == BOTH


@pytest.mark.parametrize(
    ("content", "choices"),
    [
        ("id,xp,coins\nANN,1,5", {"“xp”": 1, "“coins”": 5}),
        ("id,money,bank\nANN,1,5", {"“money” + “bank”": 6, "“money”": 1, "“bank”": 5}),
        ("id,chips,chips\nANN,1,5", {"column 2": 1, "column 3": 5}),
        ("ANN,1,5", {"column 2": 1, "column 3": 5}),
        ("from,to,chips\nANN,BOB,5", {"“from” → “chips”": 5, "“to” → “chips”": 5}),
        ('{"a": {"ANN": 1}, "b": {"ANN": 5}}', {"“a”: the values": 1, "“b”: the values": 5}),
    ],
)
def test_where_several_columns_could_be_meant_each_is_offered(content, choices):
    picked = [read(content, choice=index).amounts for index in range(len(choices))]
    assert dict(zip(menu(content), [sum(each.values()) for each in picked], strict=True)) == choices


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("ANN,5", "Ids come from column 1, and chips from column 2. No column was left out."),
        ("id,total,bank,,\nANN,5,6,,x", "chips from “total”. Left out: “bank” and column 5."),
        ('{"ANN": 5}', "Ids come from the keys, and chips from the values."),
        ("id,chips," + "n" * 500 + "\nANN,5", "Left out: “" + "n" * 30 + "…”."),
        ("id,chips" + ",a" * 500 + "\nANN,5", "column 12 and 490 others."),
    ],
)
def test_the_columns_that_were_read_and_left_are_named(content, said):
    assert said in notes(content)


def test_a_bank_counts_however_far_down_it_first_appears():
    rows = [{"id": str(int(ANN) + number), "cash": 1} for number in range(200)]
    rows.append({"id": BOB, "cash": 1, "bank": 6})
    assert read(json.dumps(rows)).amounts[BOB] == 7


@pytest.mark.parametrize("indent", [None, 150])
def test_json_is_the_same_across_the_chunks_that_it_is_read_in(indent):
    chips = {str(int(ANN) + number): 10**9 + number for number in range(3000)}
    assert read(json.dumps(chips, indent=indent)).amounts == chips
    assert "line 3002, at “x}”" in refusal(json.dumps(chips, indent=9)[:-1] + "x}")


@pytest.mark.parametrize(
    ("rows", "chips"),
    [
        ("name,coins\nann,5\nbob,5\ncy,10", {"ann": 5, "bob": 5, "cy": 10}),
        ("name,coins\nann,5\nbob,5\nTotal,10", {"ann": 5, "bob": 5}),
        ("ann,5\nbob,5\ntotal,7", {"ann": 5, "bob": 5, "total": 7}),
        ("ann,Infinity", {"ann": Decimal("inf")}),
        ('{"page": 1, "players": [{"name": "ann", "coins": 5}]}', {"ann": 5}),
        ('{"ann": {"cash": 2, "bank": 3}}', {"ann": 5}),
    ],
)
def test_where_any_word_is_an_id(rows, chips):
    def any_word(text):
        return text.lower() if text.isalpha() else None

    assert read_balances(rows.encode(), any_word, ENGLISH).amounts == chips


@pytest.mark.parametrize("language", ["de", "es", "pt-BR"])
def test_a_point_separates_thousands_for_an_admin_whose_language_has_it_so(language):
    assert amounts("1.500", "70", language=language) == [1500, 70]
    assert amounts("1,250", "70", language=language) == [1250, 70]
    assert amounts("1.500", "2.5", language=language) == [Decimal("1.5"), Decimal("2.5")]


@pytest.mark.parametrize("language", ["en", "fr", "ru"])
def test_for_other_admins_that_point_is_ambiguous(language):
    with pytest.raises(Declined, match="could be 1 or 1,500"):
        amounts("1.500", "70", language=language)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (["1,250", "1 250", "1\u202f250", "1'250", "$1,250", "1250 €", "1.25k"], [1250] * 7),
        (["-5", "−5", "(5)", "-$5", "($5)", "+5", "5."], [-5] * 5 + [5] * 2),
        (["$-", "- €", "-", "R$ 1.500,00", "US$5"], [0, 0, 0, 1500, 5]),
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
        ("ANN,1,250", "Row 1: “1,250” could be one amount"),
        ("ANN;5\nBOB,5\nBOB,5", "Row 1: “261674810914897931;5” is not a person's id"),
        ("ANN,5\nBOB,5\nCy,4", "Row 3: “Cy” is not a person's id"),
        ("ANN,5\nBOB,5\n26167481,10", "Row 3: “26167481” is not a person's id"),
        ("ANN,5\nTotal,5\nBOB,5", "Row 2: “Total” is not a person's id"),
        ("id,cash,bank\nANN,5,lots", "Row 2: “lots” is not an amount"),
        ("member,coins\nAnn,5", "does not start with rows that each have a person's id"),
        ("member,rank\nANN,1", "cannot tell which column"),
        ("ANN" + ",5" * 26, "cannot tell which column"),
        ('{"ANN": 5, "Bob": 5, "BOB": 5}', "Row 2: “Bob” is not a person's id"),
        ('{"ANN": {"cash": 5}, "123": {"cash": 6}}', "Row 2: “123” is not a person's id"),
        ('{"ANN": 5, "ANN": 6}', "has another amount in row 1"),
        ('{"ANN": 5} {"BOB": 5}', "That is not JSON"),
        ('// saved today\n{"ANN": 5}', "not JSON. It goes wrong on line 1, at “// saved"),
        ('{"ANN": 5, "BOB": 5', "ends too early"),
        pytest.param("ANN,5," + '"a\n",' * 5000, "Row 1: A row can have at most", id="tall"),
        pytest.param('{"ANN": "' + "a" * 200_000, "line 1 has more than 20,000", id="long text"),
        pytest.param('{"a":' * 5000, "nested too deeply", id="deep objects"),
        ("ANN,5\nid,chips\nBOB,5", "Row 1: This balance stands above the header"),
        ('id,chips,name\nANN,5,"Ann\nBOB,5,Bob', "Row 2: That is not CSV"),
        pytest.param("ANN,5" + "," * 30_000, "Row 1: A row can have at most", id="wide"),
        (b"PK\x03\x04\x14\x00", ".xlsx"),
        *[(empty, "names nobody") for empty in ("", " \n", "id,chips\n,", "[]", "{}")],
        (
            '[{"user_id": "ANN", "total": 5}, {"user_id": "BOB", "total": null}]',
            "Row 2: The amount is missing",
        ),
        ('[{"user_id": "ANN", "total": true}]', "Row 1: “true” is not an amount"),
        ('[{"user_id": "ANN", "total": NaN}]', "Row 1: “NaN” is not an amount"),
        ('[{"user_id": 1.23457e17, "total": 5}]', "Row 1: A spreadsheet has rounded"),
        ('[{"user_id": "ANN", "total": 5, "total": 6}]', "“total” twice"),
        ('[{"user_id": "ANN", "total": 1e99999999999999999999}]', "endless number"),
        ('[{"user_id": "ANN",\n}]', "line 2"),
        ('{"message": "401: Unauthorized"}', "does not start with rows"),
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
    assert read(json.dumps(page)).amounts == {ANN: Decimal("inf")}
    assert read(json.dumps(page)).notes.pages == 3


def test_a_file_past_a_limit_is_refused(monkeypatch):
    monkeypatch.setattr(reading, "MAX_ROWS", 2)
    assert read("id,chips\n\nANN,1250\nBOB,7\nTotal,1257").amounts == BOTH
    assert "more than 100,000 rows" in refusal("ANN,5\n" * 3)
    assert "more than 100,000 rows" in refusal('[["ANN", 5], ["ANN", 5], ["ANN", 5]]')
    assert "over 32 MB" in refusal(bytes(MAX_BYTES + 1))
    monkeypatch.setattr(reading, "MAX_PARSING_SECONDS", -1)
    assert "takes too long to read" in refusal("ANN,5")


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


def test_a_json_number_has_a_decimal_point_and_a_json_string_is_read_as_a_cell():
    assert int(*read('[{"user_id": "ANN", "total": 12.345}]').amounts.values()) == 12
    as_text = '[{"id": "ANN", "total": "1.500"}, {"id": "BOB", "total": "2.000.000"}]'
    assert list(read(as_text).amounts.values()) == [1500, 2_000_000]


def test_a_column_that_may_be_the_cash_is_not_passed_over():
    assert menu("id,chips,bank\nANN,5,6") == ["“chips” + “bank”", "“chips”"]
    assert menu("id,cash,level\nANN,1200 coins,6") == ["“cash”", "“level”"]
