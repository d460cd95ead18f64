"""Builds documents that may name one asset of each kind, and pin one pack of each kind."""

import json
from collections.abc import Iterable
from functools import cache
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.engine.kinds import KINDS, Kind
from packs.engine.loading import builtin_profile
from packs.engine.templates import find_templates
from packs.model.content import Content
from packs.packing.building import Built, build
from packs.wire.fields import sha256
from tests.fuzz.target import ROOT

PROFILE = builtin_profile()
# By the path that a document gives, which is the asset's kind.
ASSETS = {
    kind: (ROOT / "tests/fuzz/seeds/assets" / name).read_bytes()
    for kind, name in {"image": "a.png", "sound": "a.wav", "font": "a.ttf", "take": "a.take"}.items()
}


class Workshop:
    """A `PackSource` that holds these packs, each kind's template, and the assets."""

    def __init__(self, *contents: Content) -> None:
        self._contents = contents

    def pack(self, hash: str) -> bytes | None:
        held = (*self._contents, *map(template, KINDS))
        return next((content.pack for content in held if content.hash == hash), None)

    def asset(self, hash: str) -> bytes | None:
        return next((data for data in ASSETS.values() if sha256(data) == hash), None)


def built_of(source: bytes) -> Built:
    return build(source, profile=PROFILE, read_asset=_read_asset, packs=Workshop())


def content_of(kind: Kind, blocks: Iterable[Any]) -> Content:
    document = {"format": 1, "kind": kind, "id": "draft", "title": "Draft", "blocks": list(blocks)}
    return built_of(json.dumps(document).encode()).content


@cache
def template(kind: Kind) -> Content:
    return built_of(find_templates(kind)[KINDS[kind].default_template].read_bytes()).content


def _read_asset(name: str, platform: str, path: str) -> bytes:
    if path not in ASSETS:
        raise Refusal(Finding(rule="missing-asset", hint=f"Name one of {', '.join(ASSETS)}."))
    return ASSETS[path]
