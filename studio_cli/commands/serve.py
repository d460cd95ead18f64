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
from studio_cli.serve.watching import Folder

_USUAL_PORT = 4700


def run(
    ctx: Context,
    path: Annotated[Path, "A folder or one document. By default the current folder."] = Path(),
    *,
    port: Annotated[
        int | None, f"The port to listen on. By default {_USUAL_PORT}, or any that is free."
    ] = None,
) -> Result:
    path.stat()  # A path that does not exist is refused now, not watched for ever.
    folder, stop = Folder(ctx, path), threading.Event()
    server = _listen(port, Answers(folder))
    watcher = threading.Thread(target=folder.follow, args=(stop,), daemon=True)
    watcher.start()
    files = list(folder.after(0, timeout=60).entries)

    def serve() -> None:
        # A shell starts a background job with SIGINT ignored, and that is how an agent runs this.
        for stopping in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stopping, signal.default_int_handler)
        with server, suppress(KeyboardInterrupt):
            server.serve_forever()
        stop.set()
        watcher.join()

    ctx.afterwards.append(serve)
    return Result(
        data={"url": server.url, "port": server.server_port, "files": files},
        text=f"Watching {path}. Open {server.url} and press Ctrl-C to stop.",
    )


def _listen(port: int | None, answers: Answers) -> Server:
    if port is None:
        with suppress(OSError):
            return Server(_USUAL_PORT, answers)
    try:
        return Server(port or 0, answers)
    except (OSError, OverflowError) as error:
        hint = "Give another --port, from 1024 to 65535, or leave it out."
        raise Refusal(Finding(rule="port-in-use", found=f"Port {port}: {error}", hint=hint)) from None
