"""`practice count`, and its buttons."""

from core.chat.dispatch.call import Call
from core.chat.dispatch.routes import Routes

routes = Routes()


async def serve_count(call: Call, typed: str) -> None:
    """Serve `practice count`. `typed` is what follows those words, such as a count, or is empty."""
