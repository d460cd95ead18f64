"""Unity asset bundles. Each object of an admitted bundle has a short name that can be stored."""

from packs.assets.bundles import admission, archive, cursor, fields, serialized
from packs.engine.bundles import BundleSettings
from tests.fuzz.target import Target
from tests.support import bundles

TRACED = (admission.__name__, archive.__name__, cursor.__name__, fields.__name__, serialized.__name__)
SETTINGS = BundleSettings(unity_version=bundles.UNITY, build_targets={"android": "Android"}, api=2)


def run(data: bytes) -> None:
    if not data.startswith(b"Unity"):
        # Inside an archive, nearly every input of another length would stop at the header's sizes.
        data = bundles.archive({bundles.CAB: data, bundles.RAW_FILE: bundles.RAW_BYTES}, bundles.PLAIN)
    for each in admission.admit_bundle(data, SETTINGS, "android"):
        assert each.class_name in ("AudioClip", "Texture2D", "Sprite")
        for text in (each.name, each.address):
            assert len(text.encode()) <= 512
            assert "\0" not in text


def seeds() -> list[bytes]:
    objects = [bundles.clip(), bundles.texture()]
    whole = [bundles.bundle(compression=each) for each in (bundles.PLAIN, bundles.LZ4, bundles.LZMA)]
    return whole + [bundles.serialized(objects, version=version) for version in (17, 22)]


TARGET = Target(run=run, seeds=seeds)
