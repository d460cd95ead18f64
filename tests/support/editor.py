"""Runs the editor's server in this process, and talks to it as its page does."""

import json
import os
import shutil
import threading
import time
from contextlib import ExitStack
from urllib.parse import urlencode

from websockets.sync.client import connect

from packs.base.jsonc.reader import read_json
from studio_cli.editor.calls import Session
from studio_cli.editor.folder import Folder
from studio_cli.editor.server import Server
from studio_cli.editor.watching import keep_fresh
from studio_cli.framework.context import Context
from tests.support.examples import EXAMPLES
from tests.support.programs import need

# The gate and the pictures run at a low priority, so on a busy machine they take many times as long.
PATIENCE_SECONDS = 120


class Refused(Exception):
    def __init__(self, errors):
        super().__init__(errors)
        self.errors = errors
        self.rules = [error["rule"] for error in errors]


class Editor:
    def __init__(self, folder, *, read_only=False, env=os.environ, port=0):
        self.folder = folder
        self.session = Session(Folder(Context(env=env), folder), read_only=read_only)
        self.server = Server(port, self.session)
        self.url = self.server.url
        self.origin = f"http://127.0.0.1:{self.server.port}"
        self.token = self.url.partition("#token=")[2]
        self._sockets = ExitStack()
        self._socket = None
        self._threads = [
            threading.Thread(target=keep_fresh, args=(self.session.folder, self.session.stopping)),
            threading.Thread(target=self.server.listener.serve_forever),
        ]

    def __enter__(self):
        for thread in self._threads:
            thread.start()
        self.session.folder.wait_for_change(0, PATIENCE_SECONDS)
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._sockets.close()
        self.server.stop()
        for thread in self._threads:
            thread.join()

    def save(self, document, name="arena.json"):
        """Save as another program would, and wait until the editor has seen it."""
        file = self.folder / name
        file.parent.mkdir(parents=True, exist_ok=True)
        draft = self.folder / ".draft"
        draft.write_text(document if isinstance(document, str) else json.dumps(document, indent=1), "utf-8")
        draft.replace(file)
        self.session.folder.refresh()
        return name

    def use_profile(self, profile):
        self.save(profile, "profile/profile.json")
        self.save('profile = "profile"', "studio.toml")

    def copy_examples(self):
        shutil.copytree(EXAMPLES, self.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".studio"))
        self.session.folder.refresh()

    def read(self, name="arena.json"):
        """The file's JSON, as it is on disk now."""
        return read_json((self.folder / name).read_bytes()).root.value

    def block(self, block_id, name="arena.json"):
        document = self.read(name)
        blocks = document["blocks"] + document.get("logic", {}).get("nodes", [])
        return next((block for block in blocks if block["id"] == block_id), None)

    def open(self, page, name=None):
        """Open the page, and wait until it shows this document or else the first."""
        fragment = {"token": self.token} | ({"file": name} if name else {})
        page.goto(f"{self.origin}/#{urlencode(fragment)}")
        self.until(page, "state.profile && (!wanted || state.file === wanted)", name)

    def until(self, page, condition, wanted=None):
        """Wait until a JavaScript condition on the store's `state` holds, and the page's edits are answered."""
        page.evaluate(
            f"""async (wanted) => {{
                const {{state}} = await import("/core/store.js");
                const {{editsSettled}} = await import("/core/edits.js");
                const deadline = Date.now() + {PATIENCE_SECONDS * 1000};
                await editsSettled();
                while (!({condition})) {{
                    if (Date.now() > deadline) throw new Error("It never held");
                    await new Promise((resolve) => setTimeout(resolve, 20));
                }}
            }}""",
            wanted,
        )

    def settle(self, page):
        """Wait until every edit that the page has made is on disk."""
        self.until(page, "true")

    def connect(self, **options):
        address = f"ws://127.0.0.1:{self.server.port}/socket?token={options.pop('token', self.token)}"
        options = {"origin": self.origin, "max_size": None, "max_queue": None, "proxy": None} | options
        return self._sockets.enter_context(connect(address, open_timeout=PATIENCE_SECONDS, **options))

    def call(self, route, **args):
        """Run a route with no browser. Raises Refused."""
        self._socket = self._socket or self.connect()
        self._socket.send(json.dumps({"id": 1, "route": route, "args": args}))
        answer = {}
        while "id" not in answer:
            answer = json.loads(self._socket.recv(PATIENCE_SECONDS))
        if "errors" in answer:
            raise Refused(answer["errors"])
        return answer["result"]

    def edit(self, *commands, file="arena.json", base=None):
        base = base or self.call("document", file=file)["hash"]
        return self.call("edit", file=file, base=base, commands=commands)


def find_chromium():
    return need("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def repeat(action, *, until):
    """Do something again and again until a condition holds."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not until():
        assert time.monotonic() < deadline, "It never held"
        action()


def files_in(folder):
    """Every file under a folder, hidden ones too, with its bytes."""
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
