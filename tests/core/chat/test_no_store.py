"""The chat asks the house, never the store. Import-linter sees neither names nor attributes."""

import ast
from pathlib import Path

import pytest

import core.chat
from core.house.store import errors

ERRORS = {
    name
    for name, value in vars(errors).items()
    if isinstance(value, type) and issubclass(value, Exception)
}
HARMLESS = {"CommitGate", "Confirmation", "Request", "in_batches", "keep_trying"}
"""They live beside the store, but neither read nor write it."""


def reaches(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and node.attr in ("store", "books", "context"):
            yield ast.unparse(node)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for each in node.names:
                path = f"{getattr(node, 'module', '')}.{each.name}."
                if "house.store." in path and each.name not in ERRORS | HARMLESS:
                    yield each.name


def test_the_chat_never_reaches_the_store():
    files = Path(core.chat.__file__).parent.rglob("*.py")
    assert [(str(file), each) for file in files for each in reaches(file.read_bytes())] == []


@pytest.mark.parametrize(
    "source",
    [
        "call.house.store.tables",
        "self._house.context.read",
        "from core.house.store.protocol import Confirmation, Store",
        "from core.house import store",
        "import core.house.store.changes",
    ],
)
def test_a_reach_is_found(source):
    assert len(list(reaches(source))) == 1
