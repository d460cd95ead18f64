"""Finds the rows that a request names, or refuses with a hint about what would work."""

from collections.abc import Sequence

from django.db.models import QuerySet

from packs.base.findings import Finding, nearest, pointer
from registry.errors import Conflict, NotFound
from registry.models import Item, Revision

_MAX_SPELLING_CANDIDATES = 500


def revisions_without_reports() -> QuerySet[Revision]:
    """Return all revisions with their items. The gate reports and evidence, which are long, are not loaded."""
    return Revision.objects.select_related("item").defer("report", "evidence")


def find_item(name: str) -> Item:
    """Return the item with this name. Raises `NotFound`, which suggests a similar name if there is one."""
    item = Item.objects.select_related("owner").filter(name=name).first()
    if item:
        return item
    _, _, document_id = name.partition("/")
    same_start = Item.objects.filter(name__contains=f"/{document_id[:2]}")
    suggestion = nearest(name, same_start.values_list("name", flat=True)[:_MAX_SPELLING_CANDIDATES])
    hint = "Publish it first. `studio status` lists the items."
    if suggestion:
        hint = f"Did you mean {suggestion}?"
    raise NotFound(Finding(rule="not-found", found=f"The registry has no item {name}", hint=hint))


def find_packs(hashes: Sequence[str]) -> list[Revision]:
    """Return the revisions with these pack hashes. Raises `Conflict` with a finding for each unknown hash."""
    revisions_by_hash = revisions_without_reports().in_bulk(hashes, field_name="hash")
    hint = "Its document is new, or has changed since it was published. Run `studio publish DOC --channel test` first."
    findings = []
    for index, pack_hash in enumerate(hashes):
        if pack_hash not in revisions_by_hash:
            found = f"The registry has no pack {pack_hash[:12]}"
            path = pointer("packs", index)
            findings.append(Finding(rule="not-uploaded", path=path, found=found, hint=hint))
    if findings:
        raise Conflict(*findings)
    return list(revisions_by_hash.values())


def not_found_error(what: str) -> NotFound:
    """Return the refusal for an address that names nothing. `what` is a phrase such as "release 7"."""
    hint = "Check the address. The schema at /api/v1/schema/ lists the routes."
    return NotFound(Finding(rule="not-found", found=f"The registry has no {what}", hint=hint))
