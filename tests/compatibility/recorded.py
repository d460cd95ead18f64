"""Reads the folders in `releases/`, which hold what each release stored and offered."""

import contextlib
import gzip
import json
import shutil
from pathlib import Path

import pytest

from packs.phone import Config, Device, Limits
from packs.wire.fields import sha256
from packs.wire.keys import PrivateKey
from packs.wire.paths import pack_path
from packs.wire.root import ROLES
from registry.demo.demo_registry import running_registry
from tests.packs.phone.server import Server
from tests.support.studio import ok

RELEASES = Path(__file__).parent / "releases"
# The recorded phone. It is in the audience of the recorded events.
DEVICE_ID = "one"
REGION = "DE"


def for_each_release(having="hashes.json"):
    """Return a mark that gives a test the folder of each release that has this file, as `release`."""
    folders = sorted(file.parent for file in RELEASES.glob(f"*/{having}"))
    assert folders, f"No release has {having}"
    return pytest.mark.parametrize("release", folders, ids=lambda folder: folder.name)


def stored(release, name):
    """Return what a JSON file of the release holds."""
    data = (release / name).read_bytes()
    if name.endswith(".gz"):
        data = gzip.decompress(data)
    return json.loads(data)


def pack_hashes(documents, scratch):
    """Return each item's pack hash. Packing may write beside the documents, so it is done in a copy."""
    copy = shutil.copytree(documents, scratch / f"packed-{documents.name}")
    return {pack["item"]: pack["hash"] for pack in ok("pack", copy)["packs"]}


def serve_cdn(folder):
    """Return a server of the files that are now in the folder's `cdn/`, for a `with` block."""
    cdn = folder / "cdn"
    return Server({file.relative_to(cdn).as_posix(): file.read_bytes() for file in cdn.glob("*/[!.]*")})


def got_patched_skin(server, items):
    """Return whether a phone that ended with these items got the skin's fix without fetching its whole pack."""
    return pack_path(items["skin/ember-king"]) not in server.requests


def splash(phone_class, release, store, cdn, shipped=None):
    """Launch the recorded phone on the day of the recording, and open all that it lists.

    Returns the splash's status and items.
    """
    config = stored(release, "phone.json") | {"cdn": cdn, "reports": None}
    api = stored(release, "profile.json.gz")["api"]
    with phone_class(
        Config.from_bytes(json.dumps(config).encode()),
        store,
        Device(id=DEVICE_ID, platform="android", api=api, region=REGION),
        shipped=shipped,
        limits=Limits(retry_waits=()),
        clock=lambda: config["floor"]["seq"],
    ) as phone:
        outcome = phone.splash()
        for item in outcome.items:
            with phone.load(item) as load:
                assert all(file.is_file() for file in load.pack.assets.values())
                load.confirm()
    return outcome.status, outcome.items


def put_keys(data):
    """Write a registry's keys from fixed seeds, so that a stored registry can sign with no private key stored."""
    (data / "keys").mkdir(parents=True)
    for role in ROLES:
        key = PrivateKey(bytes.fromhex(sha256(role.encode())))
        (data / f"keys/{role}.pem").write_bytes(key.to_pem())


@contextlib.contextmanager
def in_a_copy(release, folder):
    """Work in a copy of the release's documents, as the agent of a new registry. Both are made in `folder`."""
    put_keys(folder / "registry")
    with running_registry(folder) as registry, pytest.MonkeyPatch.context() as patch:
        for variable, value in registry.environment.items():
            patch.setenv(variable, value)
        patch.chdir(shutil.copytree(release / "documents", folder / "documents"))
        yield registry
