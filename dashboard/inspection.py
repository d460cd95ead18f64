"""All that a reviewer is shown of a pack."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from dashboard.evidence import Evidence, read_evidence
from dashboard.pack_summary import Words, words_of
from packs.gate.report import SCOPE, Check, Report
from packs.wire.pack import AssetFile, Pack
from registry.access.profiles import current_profile
from registry.models import Blob, Preview, Revision

_THUMBNAIL, _STILL = "thumbnail", "still"


@dataclass(frozen=True, slots=True, kw_only=True)
class Inspection:
    revision: Revision
    # What it is compared with.
    before: Revision | None
    words: Words | None
    has_thumbnail: bool
    still: Preview | None
    still_before: Preview | None
    # Animations, and what else suits the kind.
    pictures: Sequence[Preview]
    sounds: Sequence[tuple[str, AssetFile]]
    deps: Sequence[Revision]
    evidence: Evidence | None
    report: Report
    scope: str = SCOPE

    @property
    def failed(self) -> list[Check]:
        return self._checks("fail")

    @property
    def passed(self) -> list[Check]:
        return self._checks("pass")

    @property
    def unchecked(self) -> list[Check]:
        return self._checks("not checked")

    def _checks(self, status: str) -> list[Check]:
        return [check for check in self.report.checks if check.status == status]


def inspect(pairs: Sequence[tuple[Revision, Revision | None]]) -> list[Inspection]:
    """Each pair is a revision, and the one to compare it with."""
    revisions = [revision for revision, _ in pairs]
    previews: dict[int, dict[str, Preview]] = defaultdict(dict)
    compared = [before for _, before in pairs if before]
    for preview in Preview.objects.filter(revision__in=revisions + compared).defer("data"):
        previews[preview.revision_id][preview.name] = preview
    packs = dict(Blob.objects.filter(hash__in=[each.hash for each in revisions]).values_list("hash", "data"))
    deps = defaultdict(list)
    pins = Revision.deps.through.objects.filter(from_revision__in=revisions)
    for pin in pins.select_related("to_revision__item").order_by("to_revision__item__name"):
        deps[pin.from_revision_id].append(pin.to_revision)
    profile = current_profile()
    return [
        Inspection(
            revision=revision,
            before=before,
            words=words_of(revision.hash, before.hash if before else None, profile),
            has_thumbnail=_THUMBNAIL in previews[revision.id],
            still=previews[revision.id].get(_STILL),
            still_before=previews[before.id].get(_STILL) if before else None,
            pictures=[
                each for name, each in previews[revision.id].items() if name not in (_THUMBNAIL, _STILL)
            ],
            sounds=_sounds(Pack.from_bytes(bytes(packs[revision.hash]))),
            deps=deps[revision.id],
            evidence=read_evidence(revision.evidence) if revision.evidence else None,
            report=Report.from_json(json.loads(revision.report)),
        )
        for revision, before in pairs
    ]


def _sounds(pack: Pack) -> list[tuple[str, AssetFile]]:
    """Every platform's file: a reviewer must be able to hear whatever a player may."""
    return [
        (name if len(files) == 1 else f"{name} ({platform})", file)
        for name, files in sorted(pack.assets.items())
        for platform, file in sorted(files.items())
        if file.type.startswith("audio/")
    ]
