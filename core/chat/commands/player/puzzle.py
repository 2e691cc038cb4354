"""The daily puzzle's command and buttons."""

from core.chat.dispatch.routes import Routes

routes = Routes()
