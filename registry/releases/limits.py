"""The limits of a release: its end, its audience, and whether phones may fetch it before it starts.

An end or an audience makes a release limited. Its offers then lie over the ordinary offers of their items. They
replace none, and no ordinary release replaces them. A preload alone does not make a release limited.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

from django.utils import timezone

from packs.base.findings import Finding, Refusal
from packs.wire.app_versions import Version, VersionRange
from packs.wire.audience import EVERYONE, Audience
from packs.wire.errors import BadAudience
from packs.wire.fields import MAX_INTEGER
from packs.wire.pack import for_platform
from registry import clock
from registry.access.profiles import current_profile
from registry.models import Offer, Release, Revision

# A start or an end that is further from today than this is a mistyped year.
MAX_DISTANCE = timedelta(days=3660)

# Where a range of versions stops: at a version (0), just before it (-1), or just after it (1).
_Edge = tuple[Version, int]
_AFTER_EVERY_VERSION: Version = (MAX_INTEGER + 1,)


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    """Until when, and for whom, a release or an offer is meant."""

    until: datetime | None = None
    audience: Audience = EVERYONE

    @classmethod
    def of(cls, release_or_offer: Release | Offer) -> Self:
        """Return the limits that are stored with a release or an offer."""
        return cls(until=release_or_offer.until, audience=release_or_offer.for_whom)

    @property
    def is_limited(self) -> bool:
        """Return whether there is an end or an audience."""
        return self != NO_LIMITS

    def outlasts(self, other: "Limits") -> bool:
        """Return whether this ends no earlier than the other."""
        if self.until is None:
            return True
        return other.until is not None and other.until <= self.until

    def covers(self, other: "Limits") -> bool:
        """Return whether this reaches every phone that the other does, for at least as long."""
        return self.outlasts(other) and _includes_audience(self.audience, other.audience)

    def __str__(self) -> str:
        """Return a phrase such as "for phones in DE or FR, until 2031-11-01 00:00 UTC"."""
        text = f"for {self.audience.describe()}"
        if self.until:
            text += f", until {format_time(self.until)}"
        return text


NO_LIMITS = Limits()


def format_time(moment: datetime) -> str:
    """Format a time in UTC for a refusal or the audit log. Seconds are shown only if there are any."""
    moment = moment.astimezone(UTC)
    if moment.second:
        return f"{moment:%Y-%m-%d %H:%M:%S} UTC"
    return f"{moment:%Y-%m-%d %H:%M} UTC"


def read_audience(
    *,
    platforms: Iterable[str] = (),
    regions: Iterable[str] = (),
    app_version: str | None = None,
    tags: Iterable[str] = (),
) -> Audience:
    """Make an audience from what an author typed. Raises `Refusal`, which names the wrong value."""
    try:
        return Audience.parse(
            known_platforms=current_profile().platforms,
            platforms=platforms,
            regions=regions,
            app_version=app_version,
            tags=tags,
        )
    except BadAudience as error:
        raise Refusal(Finding(rule="bad-audience", found=error.found, hint=error.hint)) from None


def check_times(starts: datetime | None, until: datetime | None, *, preload: bool = False) -> None:
    """Raise `Refusal` unless a release can start and end at these times."""
    if starts is not None:
        _check_zone_and_year(starts, "start")
    elif preload:
        found = "A preload is fetched before the release starts, and this release has no start time"
        hint = "Give it one with `--at`, or leave out `--preload`."
        raise Refusal(Finding(rule="bad-start", found=found, hint=hint))
    if until is None:
        return
    _check_zone_and_year(until, "end")
    if starts is not None and until <= starts:
        found = f"The end, {format_time(until)}, is not after the start, {format_time(starts)}"
        hint = "Give `--until` a later time than `--at`. Check the year and the zone of both."
        raise Refusal(Finding(rule="bad-end", found=found, hint=hint))
    if has_passed(until):
        found = f"The end, {format_time(until)}, has already passed"
        raise Refusal(Finding(rule="bad-end", found=found, hint="Choose a time in the future."))


def has_passed(moment: datetime | None) -> bool:
    """Return whether this time has surely come, even if the system's clock has jumped. None never comes."""
    return moment is not None and moment <= clock.earliest_now()


def empty_audience_findings(packs: Sequence[Revision], audience: Audience) -> list[Finding]:
    """Return a finding for each platform of the audience on which no phone could play one of the packs."""
    if not audience.platforms:
        return []
    pins = Revision.objects.filter(dependents__in=packs).exclude(id__in=[pack.id for pack in packs])
    pins = pins.distinct().select_related("item").defer("report", "evidence")
    findings = []
    for pack in (*packs, *pins):
        for platform in audience.platforms:
            if for_platform(pack.platform_bytes, platform) is None:
                found = f"{pack} has no files for {platform}, so nobody there can be offered it"
                hint = f"Give each of its assets a file for {platform}, or leave that platform out."
                findings.append(Finding(rule="bad-audience", found=found, hint=hint))
    return findings


def _check_zone_and_year(moment: datetime, verb: str) -> None:
    """Raise `Refusal` if a time has no zone, or is more than ten years from today. `verb` is start or end."""
    if timezone.is_naive(moment) or abs(moment - timezone.now()) > MAX_DISTANCE:
        finding = Finding(
            rule="bad-start" if verb == "start" else "bad-end",
            found=f"A release cannot {verb} at {moment.isoformat()}",
            allowed="a time with its zone, within ten years of now",
            hint="Write it like 2031-03-01T09:00:00Z.",
        )
        raise Refusal(finding)


def _includes_audience(outer: Audience, inner: Audience) -> bool:
    """Return whether every phone of the inner audience is also in the outer one."""
    return (
        _includes_names(outer.platforms, inner.platforms)
        and _includes_names(outer.regions, inner.regions)
        and _includes_names(outer.tags, inner.tags)
        and _includes_versions(outer.app_version, inner.app_version)
    )


def _includes_names(outer: Sequence[str], inner: Sequence[str]) -> bool:
    """Return whether one facet lets in all that another does. A facet with no names lets everyone in."""
    if not outer:
        return True
    return bool(inner) and set(inner) <= set(outer)


def _includes_versions(outer: VersionRange | None, inner: VersionRange | None) -> bool:
    """Return whether every version in the inner range is also in the outer one. None is every version."""
    if outer is None:
        return True
    if inner is None:
        return False
    return _lower_edge(outer) <= _lower_edge(inner) and _upper_edge(inner) <= _upper_edge(outer)


def _lower_edge(versions: VersionRange) -> _Edge:
    edges = [(versions.at_least or (), 0)]
    if versions.above is not None:
        edges.append((versions.above, 1))
    return max(edges)


def _upper_edge(versions: VersionRange) -> _Edge:
    edges = [(_AFTER_EVERY_VERSION, 0)]
    if versions.at_most is not None:
        edges.append((versions.at_most, 0))
    if versions.below is not None:
        edges.append((versions.below, -1))
    return min(edges)
