"""Talks to one tab over its WebSocket.

The tab sends `{"id": 1, "route": NAME, "args": {...}}`, and gets `{"id": 1, "result": ...}` or `{"id": 1, "errors":
[...]}`. A message with no id gets no answer. The server also sends `{"event": NAME, "data": ...}` unasked.
"""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import ServerConnection

from packs.base.findings import Finding, Refusal
from studio_cli.editor.calls import Call, Page, Route, Session, bad_call
from studio_cli.editor.documents import describe_library
from studio_cli.editor.routes import ROUTES
from studio_cli.framework.result import result_for_error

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
                _dispatch(session, page, pool, text)
    finally:
        page.closed.set()
        page.close()
        pool.shutdown(wait=False)


def _push_library(session: Session, page: Page) -> None:
    """Send the library now, and again whenever it changes."""
    version = 0
    while not page.closed.is_set():
        snapshot = session.folder.wait_for_change(version, _WAKE_SECONDS)
        if snapshot.version != version:
            version = snapshot.version
            page.push("library", describe_library(session, snapshot))


def _dispatch(session: Session, page: Page, pool: ThreadPoolExecutor, text: str | bytes) -> None:
    """Run the route that a message names, or answer that it cannot be run."""
    call_id = None
    try:
        message = _read_message(text)
        call_id = message.get("id")
        route = _find_route(session, message["route"])
    except Refusal as refusal:
        page.send({"id": call_id, "errors": [finding.to_json() for finding in refusal.findings]})
        return
    call = Call(session, page, message["args"])
    if route.in_order:
        _answer(route, call, call_id)
    else:
        pool.submit(_answer, route, call, call_id)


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


def _answer(route: Route, call: Call, call_id: Any) -> None:
    """Run a route and send its result. An exception is sent as a list of findings."""
    try:
        result = route.handler(call)
        if call_id is not None:
            call.page.send({"id": call_id, "result": result})
    except Exception as error:
        call.page.send({"id": call_id, "errors": [each.to_json() for each in result_for_error(error).errors]})
