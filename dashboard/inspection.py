"""Everything that a reviewer is shown about a pack."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from dashboard.evidence import Evidence, read_evidence
from dashboard.pack_summary import PackSummary, summarise_pack
from packs.gate.bundles import BUNDLES_CHECK
from packs.gate.report import SCOPE, Check, Report, Row
from packs.gate.run import GATE_VERSION
from packs.preview.languages import LANGUAGE_PREFIX, language_picture_name
from packs.review.languages import LanguageTexts
from packs.review.moments import ACCOUNT_NAME, STILL_PREFIX
from packs.wire.pack import AssetFile, Pack
from registry.access.profiles import current_profile
from registry.models import Blob, Preview, Revision

# The names of two previews that have their own places on a page.
_THUMBNAIL = "thumbnail"
_STILL = "still"


class Comparison(NamedTuple):
    """A revision to inspect, and the earlier revision to compare it with."""

    revision: Revision
    before: Revision | None


class LabelledFile(NamedTuple):
    """A sound that the reviewer can play, or an image that they can open."""

    label: str
    file: AssetFile
    # When a sound is heard.
    occasions: Sequence[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Inspection:
    """What the review page and the pack page show about one revision."""

    revision: Revision
    # The revision that it is compared with.
    before: Revision | None
    summary: PackSummary | None
    has_thumbnail: bool
    still: Preview | None
    still_before: Preview | None
    # The other previews: animations, and whatever else suits the kind.
    pictures: Sequence[Preview]
    # Each language's texts, with its picture if that has been drawn.
    languages: Sequence[tuple[LanguageTexts, Preview | None]]
    # For a map: the account of its whole match, as `packs.review.moments.stills` writes it.
    match: Mapping[str, Any] | None
    sounds: Sequence[LabelledFile]
    images: Sequence[LabelledFile]
    deps: Sequence[Revision]
    evidence: Evidence | None
    report: Report
    scope: str = SCOPE

    @property
    def failed(self) -> list[Check]:
        """Return the gate's checks that the pack failed."""
        return self._checks_with_status("fail")

    @property
    def passed(self) -> list[Check]:
        """Return the gate's checks that the pack passed."""
        return self._checks_with_status("pass")

    @property
    def unchecked(self) -> list[Check]:
        """Return the checks that the gate did not carry out."""
        return self._checks_with_status("not checked")

    @property
    def bundle_objects(self) -> Sequence[Row]:
        """Return every object in the pack's asset bundles, as the gate listed them in its sandbox."""
        for check in self.report.checks:
            if check.name == BUNDLES_CHECK:
                return check.rows
        return ()

    @property
    def is_from_older_gate(self) -> bool:
        """Return whether an earlier version of the gate made the report. A report that passed is never redone."""
        return self.report.gate_version < GATE_VERSION

    def _checks_with_status(self, status: str) -> list[Check]:
        return [check for check in self.report.checks if check.status == status]


def inspect_revisions(comparisons: Sequence[Comparison]) -> list[Inspection]:
    """Return an inspection for each comparison. Previews, packs and dependencies take one query each."""
    revisions = [comparison.revision for comparison in comparisons]
    earlier_revisions = [comparison.before for comparison in comparisons if comparison.before]
    previews_by_revision = _load_previews(revisions + earlier_revisions)
    pack_hashes = [revision.hash for revision in revisions]
    pack_bytes = dict(Blob.objects.filter(hash__in=pack_hashes).values_list("hash", "data"))
    deps_by_revision = _load_deps(revisions)
    accounts_by_revision = _load_accounts(revisions)
    profile = current_profile()

    inspections = []
    for revision, before in comparisons:
        previews = previews_by_revision[revision.id]
        pack = Pack.from_bytes(bytes(pack_bytes[revision.hash]))
        before_hash = None
        still_before = None
        if before:
            before_hash = before.hash
            still_before = previews_by_revision[before.id].get(_STILL)
        evidence = None
        if revision.evidence:
            evidence = read_evidence(revision.evidence)
        summary = summarise_pack(revision.hash, before_hash, profile)
        occasions: Mapping[str, Sequence[str]] = {}
        if summary:
            occasions = summary.sound_occasions
        inspection = Inspection(
            revision=revision,
            before=before,
            summary=summary,
            has_thumbnail=_THUMBNAIL in previews,
            still=previews.get(_STILL),
            still_before=still_before,
            pictures=[preview for preview in previews.values() if not _has_own_place(preview)],
            languages=_languages_with_pictures(summary, previews),
            match=accounts_by_revision.get(revision.id),
            sounds=_list_files(pack, "audio/", occasions),
            images=_list_files(pack, "image/", {}),
            deps=deps_by_revision[revision.id],
            evidence=evidence,
            report=Report.from_json(json.loads(revision.report)),
        )
        inspections.append(inspection)
    return inspections


def _load_previews(revisions: Sequence[Revision]) -> defaultdict[int, dict[str, Preview]]:
    """Return the previews, without their image data, by revision id and then by name."""
    previews: defaultdict[int, dict[str, Preview]] = defaultdict(dict)
    for preview in Preview.objects.filter(revision__in=revisions).defer("data"):
        previews[preview.revision_id][preview.name] = preview
    return previews


def _has_own_place(preview: Preview) -> bool:
    """Return whether a page shows this preview apart from the row of other pictures."""
    if preview.name.startswith((STILL_PREFIX, LANGUAGE_PREFIX)):
        return True
    return preview.name in (_THUMBNAIL, _STILL, ACCOUNT_NAME)


def _languages_with_pictures(
    summary: PackSummary | None, previews: Mapping[str, Preview]
) -> list[tuple[LanguageTexts, Preview | None]]:
    if summary is None:
        return []
    return [
        (texts, previews.get(language_picture_name(index))) for index, texts in enumerate(summary.languages)
    ]


def _load_accounts(revisions: Sequence[Revision]) -> dict[int, Mapping[str, Any]]:
    """Return the account of each map's whole match, by revision id."""
    rows = Preview.objects.filter(revision__in=revisions, name=ACCOUNT_NAME).values_list("revision", "data")
    return {revision_id: json.loads(bytes(data)) for revision_id, data in rows}


def _load_deps(revisions: Sequence[Revision]) -> defaultdict[int, list[Revision]]:
    """Return the revisions that each revision pins directly, by its id."""
    deps = defaultdict(list)
    pins = Revision.deps.through.objects.filter(from_revision__in=revisions)
    for pin in pins.select_related("to_revision__item").order_by("to_revision__item__name"):
        deps[pin.from_revision_id].append(pin.to_revision)
    return deps


def _list_files(pack: Pack, type_prefix: str, occasions: Mapping[str, Sequence[str]]) -> list[LabelledFile]:
    """Return the pack's sounds or images for every platform, each once under all its names.

    A reviewer must be able to hear and see all that a player can.
    """
    labels_by_file = defaultdict(list)
    occasions_by_file: defaultdict[AssetFile, list[str]] = defaultdict(list)
    for name, files in sorted(pack.assets.items()):
        for platform, file in sorted(files.items()):
            if not file.plain.type.startswith(type_prefix):
                continue
            label = name
            if len(files) > 1:
                label = f"{name} ({platform})"
            labels_by_file[file.plain].append(label)
            occasions_by_file[file.plain] += occasions.get(name, ())
    return [
        LabelledFile(", ".join(labels), file, list(dict.fromkeys(occasions_by_file[file])))
        for file, labels in labels_by_file.items()
    ]
