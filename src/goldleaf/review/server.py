"""Starting and stopping the page's server."""

import asyncio
import secrets
import socket
import threading
from contextlib import ExitStack, suppress
from ipaddress import ip_address
from pathlib import Path
from typing import Self

from aiohttp import web

from goldleaf.errors import StudyError
from goldleaf.review.guard import guard
from goldleaf.review.routes import routes
from goldleaf.study.gold.assignments import Desk
from goldleaf.study.store import open_store

LOOPBACK = "127.0.0.1"
MAX_REQUEST = 4_000_000


class Review:
    """The page, served from a thread until `stop`, so that a notebook stays free. `url` is the address to open."""

    def __init__(self, folder: Path, host: str = LOOPBACK, port: int = 0) -> None:
        with ExitStack() as stack:
            store = stack.enter_context(open_store(folder))
            store.require_writable()
            store.db.execute("PRAGMA synchronous = FULL")  # an answer outlasts a power cut too
            desk, listener = Desk(store), stack.enter_context(_listen(host, port))
            address, port = listener.getsockname()[:2]
            self.shared = not ip_address(address).is_loopback
            """Whether other machines can reach it."""
            name = socket.gethostname() if ip_address(address).is_unspecified else host
            token = secrets.token_urlsafe(24).replace("-", "a").replace("_", "b")  # a double click selects all of it
            self.url = f"http://{f'[{name}]' if ':' in name else name}:{port}/{token}/"
            names = {"localhost", LOOPBACK, "::1", name.lower()}
            app = web.Application(middlewares=[guard(token, names, self.shared)], client_max_size=MAX_REQUEST)
            app.add_routes(routes(desk, token))
            self._loop, self._runner = asyncio.new_event_loop(), web.AppRunner(app, access_log=None, shutdown_timeout=2)
            self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
            self._thread.start()
            asyncio.run_coroutine_threadsafe(self._start(listener), self._loop).result()
            self._resources = stack.pop_all()

    async def _start(self, listener: socket.socket) -> None:
        await self._runner.setup()
        await web.SockSite(self._runner, listener).start()

    def wait(self) -> None:
        """Serve until Ctrl-C."""
        with self, suppress(KeyboardInterrupt):
            while self._thread.is_alive():
                self._thread.join(0.5)

    def stop(self) -> None:
        if self._thread.is_alive():
            asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()
            self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"The review page is at {self.url}"


def _listen(host: str, port: int) -> socket.socket:
    try:
        if not host:  # which would mean every address
            raise OSError("no host is named")
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        reason = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise StudyError(f"The page cannot be served on {host}, port {port} ({reason}); choose another.") from None
