"""What a route is, and what its handler is given."""

import json
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TypeVar

from websockets.exceptions import ConnectionClosed

from packs.base.findings import Finding, Refusal
from packs.base.fixed import clamp
from packs.base.hints import listed
from studio_cli.editor.entries import Entry
from studio_cli.editor.folder import Folder
from studio_cli.folder.workspace import LoadedDocument
from studio_cli.framework.result import result_for_error

_T = TypeVar("_T")
_Choice = TypeVar("_Choice", bound=str)
_TYPES_IN_WORDS: Mapping[type, str] = {
    str: "text",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class Keeper:
    """Holds one object of each class that handlers ask for, such as a cache or a running match."""

    def __init__(self) -> None:
        self._kept: dict[Callable[[], Any], Any] = {}
        self._keeping = threading.Lock()

    def keep(self, make: Callable[[], _T]) -> _T:
        """Return the object that `make` made, making it on first use."""
        with self._keeping:
            if make not in self._kept:
                self._kept[make] = make()
            kept: _T = self._kept[make]
        return kept


class Session(Keeper):
    """One run of the command. What it keeps is shared by all pages."""

    def __init__(self, folder: Folder, *, read_only: bool) -> None:
        super().__init__()
        self.folder = folder
        self.read_only = read_only
        self.stopping = threading.Event()
        # The packs that were opened by their hash, and are not files in the folder, by the name the page uses.
        self.opened_packs: dict[str, Entry] = {}


class Page(Keeper):
    """One open tab. What it keeps goes when the tab is closed."""

    def __init__(self, send: Callable[[str], None]) -> None:
        super().__init__()
        self._send = send
        self.closed = threading.Event()

    def push(self, event: str, data: Any) -> None:
        """Send an event to the tab, from any thread. Do nothing if the tab has gone."""
        self.send({"event": event, "data": data})

    def send(self, message: Mapping[str, Any]) -> None:
        """Send a message as JSON. Do nothing if the tab has gone."""
        with suppress(ConnectionClosed):
            self._send(json.dumps(message, separators=(",", ":")))


@dataclass(frozen=True, slots=True)
class Call:
    """One request from a page. Its methods raise a Refusal for an argument that is missing or of the wrong type."""

    session: Session
    page: Page
    args: Mapping[str, Any] = field(default_factory=dict)

    @property
    def folder(self) -> Folder:
        return self.session.folder

    def get(self, name: str, expected: type[_T], default: _T | None = None) -> _T:
        """Return an argument. One that has no default is required."""
        value = self.args.get(name)
        if value is None:
            value = default
        if expected is float and type(value) is int:
            value = float(value)
        if type(value) is not expected:
            raise bad_call(f"{name} is not {_TYPES_IN_WORDS[expected]}")
        assert isinstance(value, expected)
        return value

    def choice(self, name: str, choices: Sequence[_Choice], default: _Choice | None = None) -> _Choice:
        """Return an argument that must be one of `choices`."""
        given = self.get(name, str, default)
        for choice in choices:
            if choice == given:
                return choice
        raise bad_call(f"{name} is not one of {listed(choices)}")

    def tick(self, name: str, last: int, default: int | None = None) -> int:
        """Return an argument that is a tick, moved to within 0 and `last`."""
        return clamp(self.get(name, int, default), 0, last)

    def entry(self) -> Entry:
        """Return the state of the document that the argument `file` names."""
        name = self.get("file", str)
        return self.session.opened_packs.get(name) or self.folder.entry(name)

    def document(self) -> LoadedDocument:
        """Return the document that `file` names, as it was last saved without errors."""
        last_good = self.entry().last_good
        if last_good is None:
            hint = "Choose a document that has been saved without errors."
            raise Refusal(Finding(rule="no-documents", found="There is nothing to show", hint=hint))
        return last_good.loaded


class Download(NamedTuple):
    """The answer to a GET."""

    data: bytes
    media_type: str

    @classmethod
    def of_json(cls, value: Mapping[str, Any]) -> Self:
        return cls(json.dumps(value).encode(), "application/json")


class Route(NamedTuple):
    """Something that the page can ask for. The handler returns a JSON value, or raises a Problem."""

    handler: Callable[[Call], Any]
    # It changes files or uses the registry, so `studio serve` refuses it.
    writes: bool = False


def bad_call(found: str) -> Refusal:
    """Return the Refusal for a request that the page should never have made."""
    return Refusal(Finding(rule="usage", found=found, hint="Reload the page."))


def describe_error(error: Exception) -> dict[str, Any]:
    """Return the answer to a request whose handler raised."""
    return {"errors": [finding.to_json() for finding in result_for_error(error).errors]}
