"""From a name in a request to its row, or a refusal that says what would have worked."""

from collections.abc import Sequence

from django.db.models import QuerySet

from packs.base.findings import Finding, nearest, pointer
from registry.errors import Conflict, NotFound
from registry.models import Item, Revision


def revisions() -> QuerySet[Revision]:
    return Revision.objects.select_related("item").defer("report", "evidence")


def item_named(name: str) -> Item:
    if item := Item.objects.select_related("owner").filter(name=name).first():
        return item
    id = name.partition("/")[2]
    meant = nearest(
        name, Item.objects.filter(name__contains=f"/{id[:2]}").values_list("name", flat=True)[:500]
    )
    hint = f"Did you mean {meant}?" if meant else "Publish it first. `studio status` lists the items."
    raise NotFound(Finding(rule="not-found", found=f"The registry has no item {name}", hint=hint))


def packs_named(hashes: Sequence[str]) -> list[Revision]:
    known = revisions().in_bulk(hashes, field_name="hash")
    hint = "Its document is new, or has changed since it was published. Run `studio publish DOC --channel test` first."
    if findings := [
        Finding(
            rule="not-uploaded",
            path=pointer("packs", index),
            found=f"The registry has no pack {hash[:12]}",
            hint=hint,
        )
        for index, hash in enumerate(hashes)
        if hash not in known
    ]:
        raise Conflict(*findings)
    return list(known.values())


def absent(what: str) -> NotFound:
    hint = "Check the address. The schema at /api/v1/schema/ lists the routes."
    return NotFound(Finding(rule="not-found", found=f"The registry has no {what}", hint=hint))
