"""Refuses a release that would make a channel's list larger than a phone accepts.

An offer names every pack that it pins, so a list grows with pins far faster than with items.
"""

from collections.abc import Collection

from django.db.models import Count, Sum

from packs.base.findings import Finding
from packs.wire.channels import Channel
from registry.models import Page, Revision

# Phones accept 64 MiB. The rest is for changes that are not published yet, and for the older and perhaps larger
# offers that a pull-back lists again.
LIST_BYTES = 56 * 1024 * 1024
# An item's offers must all fit in one file of 16 MiB. With this many pins, an offer takes about 1 MB.
MAX_PINS = 5_000
# About what an offer, and each of its pins, adds to a page.
_OFFER_BYTES = 400
_PIN_BYTES = 200


def list_size_findings(channel: Channel, packs: Collection[Revision]) -> list[Finding]:
    """Return the reasons why the channel's list has no room for offers of these packs."""
    pins = Revision.closure.through.objects.filter(from_revision__in=packs)
    pin_counts = dict(pins.values_list("from_revision").annotate(Count("id")))
    findings = []
    for pack in packs:
        if pin_counts.get(pack.id, 0) > MAX_PINS:
            found = f"{pack} pins {pin_counts[pack.id]:,} packs, counting those that its pins pin"
            hint = 'Remove some pins from its "deps".'
            findings.append(Finding(rule="list-too-large", found=found, allowed=f"{MAX_PINS:,}", hint=hint))

    present_bytes = Page.objects.filter(channel=channel).aggregate(bytes=Sum("size", default=0))["bytes"]
    total = present_bytes + len(packs) * _OFFER_BYTES + sum(pin_counts.values()) * _PIN_BYTES
    if total > LIST_BYTES:
        finding = Finding(
            rule="list-too-large",
            found=f"The {channel} list would have about {total:,} bytes",
            allowed=f"at most {LIST_BYTES:,} bytes",
            hint=f"Each pin of each offer adds to it. Pin fewer packs, or pull unused items back from {channel}.",
        )
        findings.append(finding)
    return findings
