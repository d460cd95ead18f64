"""Checks a pack's asset bundles, and lists their objects for the reviewer."""

from collections import defaultdict
from dataclasses import replace

from packs.base.findings import Finding, Refusal, pointer
from packs.base.hints import counted
from packs.gate.report import Check, Row
from packs.model.content import Content

BUNDLES_CHECK = "bundles"
_LIKENESS_CHECK = Check(
    "bundle-likeness",
    "not checked",
    "Nobody has checked that the objects in the bundles match the plain files. "
    "The gate and the previews use the plain files, and players get the bundles.",
)


def check_bundles(content: Content) -> list[Check]:
    """Return the checks of a pack's bundles, with a row for each object in them. A pack with no bundle has none."""
    names_by_bundle: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
    for name in sorted(content.assets):
        for platform, file in sorted(content.assets[name].items()):
            if file.bundled is not None:
                names_by_bundle[platform, file.bundled.hash].append(name)
    if not names_by_bundle:
        return []

    rows: list[Row] = []
    findings: list[Finding] = []
    for (platform, _), names in names_by_bundle.items():
        try:
            rows += _list_objects(content, platform, names)
        except Refusal as refusal:
            path = pointer("assets", names[0], platform, "bundle")
            findings += [replace(finding, path=path) for finding in refusal.findings]
    summary = f"{counted(len(names_by_bundle), 'bundle')} read, with {counted(len(rows), 'object')}."
    return [Check.with_fault(BUNDLES_CHECK, summary, findings, rows), _LIKENESS_CHECK]


def _list_objects(content: Content, platform: str, names: list[str]) -> list[Row]:
    """Return a row for each object in the bundle that these assets share. Raises a Refusal."""
    from packs.assets.bundles.admission import admit_bundle  # Only a pack with a bundle pays for the import.

    settings = content.profile.bundles
    if settings is None or platform not in settings.build_targets:
        found = f"The profile {content.profile.name} allows no asset bundles on {platform}"
        hint = "Use the profile that the pack was built with: `studio profile pull`."
        raise Refusal(Finding(rule="bundles-off", found=found, hint=hint))

    names_by_object = defaultdict(list)
    for name in names:
        bundled = content.assets[name][platform].bundled
        assert bundled is not None
        names_by_object[bundled.class_name, bundled.address].append(name)

    bundle = content.assets[names[0]][platform].download
    rows: list[Row] = []
    for each in admit_bundle(bundle.data, settings, platform):
        rows.append(
            {
                "platform": platform,
                "bundle": bundle.hash,
                "unityVersion": settings.unity_version,
                "class": each.class_name,
                "object": each.name,
                "assets": ", ".join(names_by_object[each.class_name, each.address]),
            }
        )
    return rows
