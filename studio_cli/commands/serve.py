"""Watch documents, and show their findings and previews on a page on this machine. Ctrl-C stops it."""

import signal
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.serve.answers import Answers
from studio_cli.serve.server import Server
from studio_cli.serve.watching import FolderWatcher

_DEFAULT_PORT = 4700
_ANY_FREE_PORT = 0
_FIRST_READING_SECONDS = 60


def run(
    ctx: Context,
    path: Annotated[Path, "A folder or one document. By default the current folder."] = Path(),
    *,
    port: Annotated[
        int | None, f"The port to listen on. By default {_DEFAULT_PORT}, or any that is free."
    ] = None,
) -> Result:
    """Start watching and listening, and return the page's address. Serving begins after that is printed."""
    path.stat()  # A path that does not exist is refused here, and not watched for ever.
    watcher = FolderWatcher(ctx, path)
    server = _listen(port, Answers(watcher))
    stop_watching = threading.Event()
    watching_thread = threading.Thread(target=watcher.watch, args=(stop_watching,), daemon=True)
    watching_thread.start()
    first_snapshot = watcher.wait_for_change(version=0, timeout=_FIRST_READING_SECONDS)

    def serve_until_stopped() -> None:
        # A shell starts a background job with SIGINT ignored, and that is how an agent runs this.
        for stop_signal in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop_signal, signal.default_int_handler)
        with server, suppress(KeyboardInterrupt):
            server.serve_forever()
        stop_watching.set()
        watching_thread.join()

    ctx.after_output.append(serve_until_stopped)
    return Result(
        data={"url": server.url, "port": server.server_port, "files": list(first_snapshot.documents)},
        text=f"Watching {path}. Open {server.url} and press Ctrl-C to stop.",
    )


def _listen(port: int | None, answers: Answers) -> Server:
    """Open a server on `port`. With none given, try the default and then any free port."""
    if port is None:
        with suppress(OSError):
            return Server(_DEFAULT_PORT, answers)
    try:
        return Server(port or _ANY_FREE_PORT, answers)
    except (OSError, OverflowError) as error:
        hint = "Give another --port, from 1024 to 65535, or leave it out."
        raise Refusal(Finding(rule="port-in-use", found=f"Port {port}: {error}", hint=hint)) from None
