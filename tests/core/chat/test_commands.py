from importlib import import_module
from pkgutil import walk_packages

from core.chat import commands


def test_every_module_with_routes_is_listed():
    names = [each.name for each in walk_packages(commands.__path__, "core.chat.commands.")]
    routes = [module.routes for module in map(import_module, names) if hasattr(module, "routes")]
    # Lists, so that a name which two modules claim fails too.
    assert sorted(path for each in routes for path in each.commands) == sorted(
        commands.COMMAND_ROUTES
    )
    assert sorted(name for each in routes for name in each.controls) == sorted(
        commands.CONTROL_ROUTES
    )
