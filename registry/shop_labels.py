"""Reads what a shop shows of each pack: its title, rarity, tags and picture."""

from collections.abc import Collection
from dataclasses import dataclass

from django.conf import settings
from django.db.models import Exists, OuterRef

from packs.documents.compiler.defaults import bind_block
from packs.engine.profile import Profile
from packs.packing.document_json import block_from_json
from packs.wire.pack import Pack
from registry.access.profiles import current_profile
from registry.models import Blob, Preview, Revision

PICTURE = "thumbnail"
_PACKS_IN_MEMORY = 50


@dataclass(frozen=True, slots=True, kw_only=True)
class Label:
    """What a shop shows of one pack."""

    title: str
    # None for a pack that nobody wears, such as a map.
    rarity: str | None
    tags: tuple[str, ...]
    # The picture's address in the API. It is None until the registry has drawn the pack, and after a kill.
    picture: str | None


def labels_by_hash(pack_hashes: Collection[str]) -> dict[str, Label]:
    """Return the label of each of these packs that the registry has. The number of queries is fixed."""
    revisions = Revision.objects.filter(hash__in=pack_hashes)
    titles = dict(revisions.values_list("hash", "title"))
    has_picture = Exists(Preview.objects.filter(revision=OuterRef("pk"), name=PICTURE))
    pictured = set(revisions.filter(has_picture, kill=None).values_list("hash", flat=True))
    profile = current_profile()
    packs = Blob.objects.filter(hash__in=revisions.values("hash")).values_list("hash", "data")

    labels = {}
    for pack_hash, data in packs.iterator(chunk_size=_PACKS_IN_MEMORY):
        pack = Pack.from_bytes(bytes(data))
        picture = None
        if pack_hash in pictured:
            picture = f"{settings.PACKHOUSE_URL}/api/v1/packs/{pack_hash}/picture/"
        labels[pack_hash] = Label(
            title=titles[pack_hash],
            rarity=_find_rarity(pack, profile),
            tags=tuple(pack.document.get("tags", ())),
            picture=picture,
        )
    return labels


def _find_rarity(pack: Pack, profile: Profile) -> str | None:
    """Return the rarity that a skin's wearable block gives, or None if there is none."""
    if not pack.item.startswith("skin/"):
        return None
    for block in pack.document.get("blocks", ()):
        wearable = bind_block(block_from_json(block), "", profile).behaviour("wearable")
        if wearable:
            rarity: str | None = wearable.slots["rarity"]
            return rarity
    return None
