"""The command `practice`, and the buttons of its decisions."""

from core.chat.dispatch.routes import Routes

routes = Routes()
