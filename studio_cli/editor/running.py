"""Starts the server and the watcher, for `studio edit` and `studio serve`."""

import signal
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from packs.base.findings import Finding, Refusal
from studio_cli.editor.calls import Session
from studio_cli.editor.entries import Entry
from studio_cli.editor.folder import Folder
from studio_cli.editor.languages import FirstLanguage
from studio_cli.editor.server import Server
from studio_cli.editor.watching import keep_fresh
from studio_cli.folder.settings import find_settings
from studio_cli.framework.context import Context
from studio_cli.framework.language_flag import read_language
from studio_cli.framework.result import Result

_DEFAULT_PORT = 4700
_ANY_FREE_PORT = 0
_FIRST_READING_SECONDS = 60

PortFlag = Annotated[int | None, f"The port to listen on. By default {_DEFAULT_PORT}, or any that is free."]
LanguageFlag = Annotated[str | None, "The language that the page starts in, such as pt-BR."]


def start(ctx: Context, path: Path, port: int | None, language: str | None, *, read_only: bool) -> Result:
    """Start watching and listening, and return the page's address. Serving begins after that is printed."""
    # A missing path and broken settings are refused here, and not watched for ever.
    path.stat()
    find_settings(path)
    session = Session(Folder(Context(env=ctx.env), path), read_only=read_only)
    activity = "Watching" if read_only else "Editing"
    return _serve(ctx, session, port, language, f"{activity} {path}")


def start_with_packs(
    ctx: Context, entries: Mapping[str, Entry], port: int | None, language: str | None
) -> Result:
    """Start a read-only page that shows packs which are not files, and opens the first."""
    # The page can list a folder's files, so it gets one with nothing in it.
    temporary = TemporaryDirectory()
    empty_folder = Path(temporary.name, "registry")
    empty_folder.mkdir()
    session = Session(Folder(Context(env=ctx.env), empty_folder), read_only=True)
    session.opened_packs.update(entries)
    result = _serve(ctx, session, port, language, f"Showing {next(iter(entries))}")
    ctx.after_output.append(temporary.cleanup)
    return result


def _serve(ctx: Context, session: Session, port: int | None, language: str | None, activity: str) -> Result:
    folder = session.folder
    session.keep(FirstLanguage).tag = read_language(language)
    server = _listen(port, session)
    watching_thread = threading.Thread(target=keep_fresh, args=(folder, session.stopping), daemon=True)
    watching_thread.start()
    first_snapshot = folder.wait_for_change(version=0, timeout=_FIRST_READING_SECONDS)

    def serve_until_stopped() -> None:
        # A shell starts a background job with SIGINT ignored, and that is how an agent runs this.
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            server.listener.serve_forever()
        server.stop()
        watching_thread.join()

    ctx.after_output.append(serve_until_stopped)
    return Result(
        data={
            "url": server.url,
            "port": server.port,
            "files": [*session.opened_packs, *first_snapshot.entries],
        },
        text=f"{activity}. Open {server.url} and press Ctrl-C to stop.",
    )


def _listen(port: int | None, session: Session) -> Server:
    """Open a server on `port`. With none given, try the default and then any free port."""
    if port is None:
        with suppress(OSError):
            return Server(_DEFAULT_PORT, session)
    try:
        return Server(port or _ANY_FREE_PORT, session)
    except (OSError, OverflowError) as error:
        hint = "Give another --port, from 1024 to 65535, or leave it out."
        raise Refusal(Finding(rule="port-in-use", found=f"Port {port}: {error}", hint=hint)) from None
