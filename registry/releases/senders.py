"""Limits what one sender of load reports can do, without storing its address.

A sender is an IPv4 address or an IPv6 /48. It may be one person, or thousands of phones behind a carrier's NAT.
So there is no fixed limit on its good loads: they count as far as several other senders have as many. Its failures
always count.
"""

from collections import defaultdict
from ipaddress import IPv6Address, ip_address, ip_network

from django.conf import settings
from django.db.models import F, QuerySet, Sum
from django.utils import timezone
from django.utils.crypto import salted_hmac

from packs.base.findings import Finding
from packs.wire.report import Outcome
from registry.errors import TooMany
from registry.models import Offer, Sender, SenderLoads

# Senders are hashed to these slots, so neither table can grow beyond them: the slots of the rate limit, and
# those for one offer's good loads on one day. Each slot stands for a great many addresses.
SENDER_SLOTS = 16_384
LOAD_SLOTS = 256
# The most that a provider gives one customer.
_IPV6_PREFIX_BITS = 48
# The good loads of this many of the busiest senders are cut down to those of the next one.
_BUSIEST_SENDERS = 4
# No sender is cut below this. With the default settings, the four together cannot outvote five failures.
_LOADS_ALWAYS_COUNTED = 20


def sender_of(address: str) -> str:
    """Return the sender that an address belongs to. Text that is not an address is a sender of its own."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    if not isinstance(parsed, IPv6Address):
        return str(parsed)
    if parsed.ipv4_mapped:
        return str(parsed.ipv4_mapped)
    return str(ip_network((parsed.packed, _IPV6_PREFIX_BITS), strict=False))


def count_good_load(sender: str, pack: str, offer: Offer, resumes: int) -> SenderLoads:
    """Add one to the sender's good loads of this offer today, and return the row that holds them.

    The pack's hash goes into the slot, so that two senders who share a slot do not share one for every pack.
    """
    slot = hash_to_slot(f"{pack} {sender}", LOAD_SLOTS)
    row, _ = SenderLoads.objects.get_or_create(
        offer=offer, day=timezone.now().date(), resumes=resumes, slot=slot
    )
    SenderLoads.objects.filter(id=row.id).update(loads=F("loads") + 1)
    return row


def find_excess_loads(rows: QuerySet[SenderLoads]) -> dict[int, int]:
    """Return, by offer id, how many of the good loads in these rows do not count because few senders sent them."""
    totals = rows.values_list("offer", "slot").annotate(total=Sum("loads"))
    busy_senders = defaultdict(list)
    for offer_id, _, loads in totals.filter(total__gt=_LOADS_ALWAYS_COUNTED).order_by("-total"):
        busy_senders[offer_id].append(loads)

    excess = {}
    for offer_id, busiest_first in busy_senders.items():
        limit = max(busiest_first[_BUSIEST_SENDERS:], default=_LOADS_ALWAYS_COUNTED)
        excess[offer_id] = sum(loads - limit for loads in busiest_first[:_BUSIEST_SENDERS])
    return excess


def enforce_rate_limit(sender: str, outcome: Outcome) -> None:
    """Count one report from this sender. Raises `TooMany` if it has reached its limit for this minute.

    Each outcome has its own count, so that a flood of good loads cannot shut out the failures of phones that
    share the address. The count is in the database, so that it holds across processes and without the broker.
    """
    slot = hash_to_slot(f"{outcome} {sender}", SENDER_SLOTS)
    minute = int(timezone.now().timestamp()) // 60
    limit = settings.PACKHOUSE_REPORTS_PER_MINUTE
    count, _ = Sender.objects.get_or_create(slot=slot, defaults={"minute": minute, "reports": 0})
    row = Sender.objects.filter(slot=slot)
    if count.minute != minute:
        row.exclude(minute=minute).update(minute=minute, reports=0)
    elif count.reports >= limit:
        raise _too_many_error(limit)
    # The update checks the limit again, because other processes may have counted reports meanwhile.
    updated_count = row.filter(reports__lt=limit).update(reports=F("reports") + 1)
    if not updated_count:
        raise _too_many_error(limit)


def hash_to_slot(text: str, slot_count: int) -> int:
    """Return the slot for a report id or a sender. The hash is keyed, so a sender cannot choose its slot."""
    digest = salted_hmac("load reports", text, algorithm="sha256").digest()
    return int.from_bytes(digest[:4]) % slot_count


def _too_many_error(limit: int) -> TooMany:
    """Return the refusal for a sender that has sent its `limit` of reports in this minute."""
    finding = Finding(
        rule="too-many-reports",
        found="Too many load reports",
        allowed=f"{limit} a minute from one address",
        hint="Send the report again later.",
    )
    return TooMany(finding)
