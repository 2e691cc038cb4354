"""Runs several Redis reads atomically."""

import json
from collections.abc import Sequence
from typing import Any

from adapters.redis.client.executor import Executor, Script

_READ = Script("read")


async def at_once(executor: Executor, *commands: Sequence[str | int]) -> Any:
    """Run read commands atomically, and return their replies. Each is (name, key, *arguments)."""
    keys = [str(command[1]) for command in commands]
    rest = [[command[0], *map(str, command[2:])] for command in commands]
    return await executor.run_script(_READ, keys, json.dumps(rest))
