"""Carries a session over a WebSocket. The session has a thread of its own, so the event loop only ever moves bytes."""

import asyncio
import contextlib
import logging
import queue
import threading

from fastapi import WebSocket, status

from gridsight.server.compiler import Compiler
from gridsight.server.parking import Parking
from gridsight.server.session import Session

SEND_SECONDS = 30
MOST_WAITING_MESSAGES = 4096
MOST_WAITING_CHARACTERS = 64 * 2**20
_log = logging.getLogger("uvicorn.error")


class Gone(Exception):
    """The visitor has left, or has stopped reading."""


class Connection:
    def __init__(self, socket: WebSocket, compiler: Compiler, parking: Parking) -> None:
        self._socket = socket
        self._loop = asyncio.get_running_loop()
        self._session = Session(self._send, compiler, parking)
        self._inbox: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self._received = self._handled = 0
        self._closed = threading.Event()

    async def serve(self) -> None:
        threading.Thread(target=self._run_session, name="session", daemon=True).start()
        try:
            while (event := await self._socket.receive())["type"] == "websocket.receive":
                self._received += len(event.get("text") or "")
                self._inbox.put(event.get("text"))
                if (
                    self._inbox.qsize() > MOST_WAITING_MESSAGES
                    or self._received - self._handled > MOST_WAITING_CHARACTERS
                ):
                    await self._close(
                        status.WS_1008_POLICY_VIOLATION, "Messages came faster than they could be handled."
                    )
                    return
        finally:
            self._closed.set()
            self._inbox.put(None)

    def _run_session(self) -> None:
        try:
            self._session.greet()
            while True:
                self._take_messages(self._session.seconds_until_due())
                self._session.work()
        except Gone:
            self._session.close()
            code = status.WS_1001_GOING_AWAY
        except Exception:
            # The run may be half changed, so it is not kept: the page reconnects, and its link replays it.
            _log.exception("A session failed")
            code = status.WS_1011_INTERNAL_ERROR
        if not self._closed.is_set():
            asyncio.run_coroutine_threadsafe(self._close(code), self._loop)

    def _take_messages(self, timeout: float | None) -> None:
        """Wait for one, and handle it and those already behind it."""
        with contextlib.suppress(queue.Empty):
            for _ in range(max(1, self._inbox.qsize())):
                text = self._inbox.get(timeout=timeout)
                if self._closed.is_set():
                    raise Gone
                self._handled += len(text or "")
                self._session.receive(text)

    def _send(self, data: str | bytes) -> None:
        if self._closed.is_set():
            raise Gone
        try:
            asyncio.run_coroutine_threadsafe(self._write(data), self._loop).result(SEND_SECONDS)
        except Exception as error:
            raise Gone from error

    async def _write(self, data: str | bytes) -> None:
        await (self._socket.send_text(data) if isinstance(data, str) else self._socket.send_bytes(data))

    async def _close(self, code: int, reason: str = "") -> None:
        with contextlib.suppress(RuntimeError):  # It has closed meanwhile.
            await self._socket.close(code, reason)
