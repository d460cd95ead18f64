"""Documents for tests: written as dicts, and built by the real compiler."""

import json

from packs.base.findings import Refusal
from packs.engine.loading import builtin_profile
from packs.packing.building import build

FRAME = {"id": "frame", "type": "map.frame", "p": {"x0": "-10m", "y0": "-3m", "x1": "10m", "y1": "9m"}}


class Packs:
    """A `PackSource` that holds these packs, and all that they pin."""

    def __init__(self, *contents):
        closure = [each for content in contents for each in content.closure()]
        self.packs = {each.hash: each.pack for each in closure}
        self.assets = {hash: data for each in closure for hash, data in each.asset_files.items()}

    def pack(self, hash):
        return self.packs.get(hash)

    def asset(self, hash):
        return self.assets.get(hash)


def document(kind, blocks, **keys):
    return {"format": 1, "kind": kind, "id": "sample", "title": "Sample", "blocks": list(blocks), **keys}


def built_of(source, profile=None, assets=None, deps=()):
    """`source` is a dict, text or bytes. `assets` holds bytes by name or by path.

    A dict that lists no assets or deps of its own is given these.
    """
    assets = assets or {}
    if isinstance(source, dict):
        listed = {"assets": {name: name for name in assets}, "deps": {dep.item: dep.hash for dep in deps}}
        source = json.dumps({key: value for key, value in listed.items() if value} | source, indent=1)
    return build(
        source.encode() if isinstance(source, str) else source,
        profile=profile or builtin_profile(),
        read_asset=lambda name, platform, path: assets[path] if path in assets else assets[name],
        packs=Packs(*deps),
    )


def content_of(source, profile=None, assets=None, deps=()):
    return built_of(source, profile, assets, deps).content


def findings_of(source, profile=None, assets=None, deps=()):
    """Every mistake in the document: none if it builds."""
    try:
        built_of(source, profile, assets, deps)
    except Refusal as refusal:
        return list(refusal.findings)
    return []
