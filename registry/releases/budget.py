"""The cap on required packs, which every phone must be able to hold at once."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from django.db.models import Q, Sum

from packs.base.findings import Finding
from packs.wire.pack import ANY_PLATFORM, Pack, for_platform
from registry.models import Blob, Member, Offer, Revision

# A phone's store holds 150 MB. The rest is for packs on demand, and for the previous revisions of owned items.
REQUIRED_BYTES = 100_000_000

# For each required item, the packs of which a phone holds one, each with what it pins.
Choices = list[list[set[int]]]


def budget_findings(members: Collection[Member]) -> list[Finding]:
    """What stands against these packs joining live. A release that adds no bytes is never refused."""
    if _all_bytes(members) <= REQUIRED_BYTES:
        return []
    offers = Offer.objects.filter(channel="live", state__in=Offer.ACTIVE)
    revisions = Revision.objects.filter(
        Q(id__in=offers.values("revision")) | Q(id__in=[member.revision_id for member in members])
    )
    pins: dict[int, set[int]] = defaultdict(set)
    for pack, pin in revisions.filter(closure__isnull=False).values_list("id", "closure"):
        pins[pack].add(pin)
    pinned = Revision.objects.filter(id__in=set().union(*pins.values()))
    sizes = dict((revisions | pinned).values_list("id", "platform_bytes"))
    now = list(offers.order_by("-id").values_list("item", "api", "revision", "required", "state"))
    new = [
        (m.revision.item_id, m.revision.api, m.revision_id, m.required, Offer.State.ROLLING) for m in members
    ]
    before, after = _choices(now, pins), _choices([*new, *now], pins)

    findings = []
    for platform in sorted({ANY_PLATFORM}.union(*sizes.values())):
        by_pack = {id: for_platform(by_platform, platform) for id, by_platform in sizes.items()}
        held = _largest(after, by_pack)
        # Adding up whole packs counts a shared asset many times. Only a total over the cap is worth refining.
        if sum(by_pack[id] or 0 for id in held) <= REQUIRED_BYTES:
            continue
        total = _distinct_bytes(held, platform)
        if total > REQUIRED_BYTES and total > _distinct_bytes(_largest(before, by_pack), platform):
            findings.append(_over_budget(total, platform))
    return findings


def _all_bytes(members: Collection[Member]) -> int:
    """More than any phone needs, and quick to add up: every pack that has a place on live, on all platforms."""
    live = Offer.objects.filter(channel="live").exclude(state=Offer.State.WITHDRAWN).values("revision")
    packs = Revision.objects.filter(Q(id__in=live) | Q(id__in=[member.revision_id for member in members]))
    assets = Blob.objects.filter(
        hash__in=Revision.assets.through.objects.filter(revision__in=packs).values("blob")
    )
    return sum(files.aggregate(bytes=Sum("size"))["bytes"] or 0 for files in (packs, assets))


def _choices(
    newest_first: Iterable[tuple[int, int, int, bool, str]], pins: Mapping[int, set[int]]
) -> Choices:
    packs: dict[int, list[set[int]]] = defaultdict(list)
    required_items, covered = set(), set()
    for item, api, revision, required, state in newest_first:
        if (item, api) not in covered:
            packs[item].append({revision, *pins.get(revision, ())})
            if required:
                required_items.add(item)
            if state == Offer.State.FULL:
                covered.add((item, api))
    return [packs[item] for item in required_items]


def _largest(choices: Choices, by_pack: Mapping[int, int | None]) -> set[int]:
    """The packs of a phone that got the largest choice of every item."""
    held: set[int] = set()
    for item in choices:
        playable = (packs for packs in item if all(by_pack[id] is not None for id in packs))
        held |= max(playable, key=lambda packs: sum(by_pack[id] or 0 for id in packs), default=set())
    return held


def _distinct_bytes(revision_ids: set[int], platform: str) -> int:
    revisions = Revision.objects.filter(id__in=revision_ids)
    files = dict(revisions.values_list("hash", "size"))
    with_assets = Blob.objects.filter(hash__in=revisions.filter(assets__isnull=False).values("hash"))
    for data in with_assets.values_list("data", flat=True).iterator(chunk_size=100):
        assets = Pack.from_bytes(bytes(data)).files_on(platform) or {}
        files |= {file.hash: file.size for file in assets.values()}
    return sum(files.values())


def _over_budget(total: int, platform: str) -> Finding:
    where = "every platform" if platform == ANY_PLATFORM else platform
    return Finding(
        rule="required-too-large",
        found=f"Required packs would total {total:,} bytes on {where}",
        allowed=f"at most {REQUIRED_BYTES:,} bytes",
        hint="Publish some of them to test with `--on-demand`, or make them smaller, and ask again.",
    )
