"""Opens a registry's pack by its hash, so that the page can show and play it with no source."""

import json
from pathlib import Path

from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.engine.loading import profile_from_json
from packs.model.content import Content
from packs.packing.building import Built
from packs.packing.opening import open_pack
from packs.wire.fields import HASH
from studio_cli.editor.entries import Entry, GoodSave
from studio_cli.editor.written_form import written_form
from studio_cli.folder.settings import Settings
from studio_cli.folder.workspace import LoadedDocument
from studio_cli.remote.client import Client
from studio_cli.remote.profile import fetch_profile


class _Registry:
    """A registry as a `PackSource`."""

    def __init__(self, client: Client) -> None:
        self._client = client

    def pack(self, hash: str) -> bytes | None:
        return self._client.download(hash)

    def asset(self, hash: str) -> bytes | None:
        return self._client.download(hash)


class _AlreadyBuilt(Built):
    """A pack that was built elsewhere. It has no scenarios, and its findings have no lines."""

    def __init__(self, content: Content) -> None:
        self.content = content
        self.document = content.document
        self.scenarios = ()
        self.locate = lambda finding: finding


def read_hash(text: str) -> str:
    """Return the pack's hash that a user gave. Raise a Refusal if it is not a whole one."""
    pack_hash = text.strip().lower()
    if not HASH.fullmatch(pack_hash):
        hint = "Copy the command from the pack's page on the dashboard."
        found = f"{quoted(text)} is not a pack's hash"
        raise Refusal(Finding(rule="usage", found=found, allowed="64 hexadecimal digits", hint=hint))
    return pack_hash


def fetch_entries(client: Client, pack_hash: str) -> dict[str, Entry]:
    """Return an entry for a pack, and then one for each pack that it pins, by name.

    Every file is checked against its hash, and read with the registry's profile. Nothing is written to disk.
    """
    profile = profile_from_json(fetch_profile(client)["profile"])
    content = open_pack(pack_hash, profile=profile, packs=_Registry(client))
    entries = map(_entry_of, [content, *content.closure()])
    return {entry.name: entry for entry in entries}


def _entry_of(content: Content) -> Entry:
    name = f"{content.item}@{content.hash[:12]}"
    written = written_form(content)
    data = json.dumps(written).encode()
    loaded = LoadedDocument(Path(name), data, Settings(root=Path()), _AlreadyBuilt(content))
    return Entry(
        name=name, path=Path(name), data=data, last_good=GoodSave(loaded=loaded, written=written), stamps={}
    )
