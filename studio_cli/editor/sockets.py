"""Talks to one tab over its WebSocket.

The tab sends `{"id": 1, "route": NAME, "args": {...}}`, and gets `{"id": 1, "result": ...}` or `{"id": 1, "errors":
[...]}`. The server also sends `{"event": NAME, "data": ...}` unasked.
"""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection

from packs.base.findings import Finding, Refusal
from studio_cli.editor.calls import Call, Page, Route, Session, bad_call, describe_error
from studio_cli.editor.documents import describe_library
from studio_cli.editor.routes import ROUTES

# Enough that an edit does not wait behind a gate run or an upload.
_THREADS_PER_TAB = 16
# How soon the thread that sends the library notices that its tab has closed.
_WAKE_SECONDS = 0.5


def talk_to_page(session: Session, connection: ServerConnection) -> None:
    """Answer a tab's calls and tell it of changes to the folder, until it closes."""
    page = Page(connection.send)
    page.push("hello", {"readOnly": session.read_only})
    threading.Thread(target=_push_library, args=(session, page), daemon=True).start()
    pool = ThreadPoolExecutor(_THREADS_PER_TAB)
    try:
        with suppress(ConnectionClosed):
            for text in connection:
                pool.submit(_answer, session, page, text)
    finally:
        page.closed.set()
        pool.shutdown(wait=False)


def _push_library(session: Session, page: Page) -> None:
    """Send the library now, and again whenever it changes."""
    version = 0
    while not page.closed.is_set():
        snapshot = session.folder.wait_for_change(version, _WAKE_SECONDS)
        if snapshot.version != version:
            version = snapshot.version
            page.push("library", describe_library(session, snapshot))


def _answer(session: Session, page: Page, text: str | bytes) -> None:
    """Run the route that a message names, and send its result. An exception is sent as a list of findings."""
    call_id = None
    try:
        message = _read_message(text)
        call_id = message.get("id")
        route = _find_route(session, message["route"])
        page.send({"id": call_id, "result": route.handler(Call(session, page, message["args"]))})
    except Exception as error:
        page.send({"id": call_id} | describe_error(error))


def _read_message(text: str | bytes) -> dict[str, Any]:
    try:
        message = json.loads(text)
    except (ValueError, RecursionError):
        raise bad_call("The message is not JSON") from None
    match message:
        case {"route": str(), "args": dict()}:
            return dict(message)
    raise bad_call("The message has no route or no args")


def _find_route(session: Session, name: str) -> Route:
    route = ROUTES.get(name)
    if route is None:
        raise bad_call(f"There is no route {name!r}")
    if route.writes and session.read_only:
        hint = "Run `studio edit` to make changes."
        raise Refusal(Finding(rule="usage", found="`studio serve` only shows documents", hint=hint))
    return route
