"""One style of logging: `log.warning("A constant message", extra={"fact": value})`.

Ruff holds the rest: no structlog outside the formatter, and no field that `LogRecord` has.
"""

import ast
from pathlib import Path

import pytest

from bot.logs import OWN_PACKAGES

ROOT = Path(__file__).parents[1]
LEVELS = {"debug", "info", "warning", "error", "exception", "critical"}
FORMATTERS_FIELDS = {"event", "exception", "level", "logger", "timestamp"}


def faults_in(source):
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    # A helper may pass its caller's message on.
    helpers = {
        function.name: function
        for function in nodes
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef) and function.args.args
        if any(passes_on(function, node) for node in ast.walk(function))
    }
    passed_on = [node for each in helpers.values() for node in nodes if passes_on(each, node)]
    for node in nodes:
        if is_logging(node):
            if node not in passed_on and not is_constant(node.args[0]):
                yield node.lineno, "the message is not a constant"
            yield from ((node.lineno, fault) for fault in faults_of_call(node))
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in helpers:
            if not is_constant(node.args[0]):
                yield node.lineno, "the message is not a constant"
        elif isinstance(node, ast.Assign):
            is_own = ast.unparse(node.value) == "logging.getLogger(__name__)"
            if ast.unparse(node.targets[0]) == "log" and not is_own:
                yield node.lineno, "the logger is not the module's"


def faults_of_call(call):
    if ast.unparse(call.func.value) != "log":
        yield "the logger is not called log"
    if len(call.args) > 1 or {each.arg for each in call.keywords} - {"extra", "exc_info"}:
        yield "the facts are not in extra"
    keys = [key for node in ast.walk(call) if isinstance(node, ast.Dict) for key in node.keys]
    if FORMATTERS_FIELDS & {key.value for key in keys if is_constant(key)}:
        yield "a field has a name that the formatter uses"


def is_logging(node):
    return (
        isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and node.func.attr in LEVELS
        and "log" in ast.unparse(node.func.value).lower()
    )


def passes_on(function, node):
    return is_logging(node) and ast.unparse(node.args[0]) == function.args.args[0].arg


def is_constant(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def test_the_source_logs_in_one_style():
    files = [file for package in OWN_PACKAGES for file in (ROOT / package).rglob("*.py")]
    assert files
    faults = [
        f"{file.relative_to(ROOT)}:{line}: {fault}"
        for file in files
        for line, fault in faults_in(file.read_text(encoding="utf-8"))
    ]
    assert faults == []


@pytest.mark.parametrize(
    "source",
    [
        'log.warning("Failed: %s", error)',
        'log.warning(f"Failed: {error}")',
        "log.warning(text)",
        'log.warning("Failed", error=error)',
        'log.warning("Failed", extra={"level": 3})',
        'logger.warning("Failed")',
        'log = logging.getLogger("upcard")',
        'def tell(what): log.warning(what)\ntell(f"Failed: {error}")',
    ],
)
def test_another_style_is_found(source):
    assert len(list(faults_in(source))) == 1
