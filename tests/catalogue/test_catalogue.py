"""The catalogue holds every text in the source, also those that no sitting comes across."""

import ast
import re

import pytest

from bot.translations import ROOT, TEMPLATE, catalogue, template, written

PROSE = re.compile(r"[A-Za-z]{2} [A-Za-z]{2}|^\W*[A-Z][a-z]+\W*$|[a-z]{2}[.?]$")
NOT_FOR_READERS = {
    *("Usage", "Code", "command", "compile", "sub", "Undelivered"),
    *("info", "warning", "error", "exception", "log_failure"),
}
IDS = {"big win", "Fact", "in doubt", "too few", "the top", "me break", "me forget", "me phrase"}
IDS |= {"Overloaded", "Dropped", "Cc", "Cf", "Cs", "Mn"}
IDS |= {"tournament join", "tournament play", "tournament standings"}
IDS |= {"no permission", "powerful in a channel"}


def prose_in(node):
    """The strings that look like words for people, but for docstrings and what is only read."""
    match node:
        case ast.Expr(ast.Constant()) | ast.MatchValue():
            return
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in NOT_FOR_READERS:
            return
        case ast.Call(ast.Name("Term"), [_, *children]) | ast.Dict(values=children):
            pass
        case ast.Constant(str(text)) if PROSE.search(text):
            yield text
            return
        case _:
            children = ast.iter_child_nodes(node)
    for child in children:
        yield from prose_in(child)


@pytest.fixture(scope="module")
def texts():
    return {text for each in catalogue() for text in (each.id if each.pluralizable else [each.id])}


def test_the_catalogue_is_up_to_date():
    assert TEMPLATE.read_text(encoding="utf-8") == template(), "Run python -m bot.translations"


def test_a_text_is_found_however_deep_it_lies():
    source = """locale.text([Phrase("One"), " · ", f(Term("move", "Two")), Several("{n} x", n)])"""
    assert list(written(source)) == [("One", None), ("Two", "move"), (("{n} x", "{n} x"), None)]


def test_no_words_in_the_chat_miss_the_catalogue(texts):
    missed = {
        (path.name, text)
        for path in ROOT.glob("core/chat/**/*.py")
        for text in prose_in(ast.parse(path.read_text(encoding="utf-8")))
        if text not in texts | IDS
    }
    assert missed == set()


def test_no_text_is_a_piece_cut_out_of_a_sentence(texts):
    assert [text for text in texts if text != text.strip() or text.startswith(tuple(",.;:"))] == []
