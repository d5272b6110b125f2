"""Listening on a port, and stopping without losing a request."""

import logging
import os
import socket
from types import FrameType

import uvicorn
from fastapi import FastAPI

from ..model.config.errors import InputError

logger = logging.getLogger(__name__)

_BACKLOG = 2048
# Longer than clients and most load balancers keep an idle connection, so that none is closed just as it is reused.
_KEEP_ALIVE_SECONDS = 75


def listen(host: str, port: int) -> socket.socket:
    """A socket that holds the port. Port 0 is any free one."""
    if not 0 <= port < 65536:
        raise InputError(f"--port must be from 0 to 65535, not {port}.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except (OSError, TypeError) as error:  # the latter for a name that cannot be encoded
        raise InputError(f"Cannot serve on {host}, port {port}: {error}. Choose another --port or --host.") from None
    # Or a reply's body waits for its headers to be acknowledged, which takes 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Server(uvicorn.Server):
    """`run([listener])` returns after Ctrl-C or SIGTERM, once every accepted request is answered."""

    def __init__(self, app: FastAPI) -> None:
        super().__init__(
            uvicorn.Config(
                app, log_config=None, access_log=False, ws="none", timeout_keep_alive=_KEEP_ALIVE_SECONDS, lifespan="on"
            )
        )

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        for listener in sockets or []:
            url = url_of(listener)
            print(f"Serving at {url} (the API is described at {url}/docs; Ctrl-C stops it).", flush=True)

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        if self.should_exit:  # a second signal, of either kind, waits neither for clients nor for the model's threads
            os._exit(128 + sig)
        self.should_exit = True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        logger.info("Stopping once the accepted requests are answered. Ctrl-C again stops at once.")
        await super().shutdown(sockets)
