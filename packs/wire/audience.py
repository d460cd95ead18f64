"""Defines an audience: the phones that a limited release is for.

The list that carries an audience is public, and each phone decides for itself whether it is in it. So an audience
chooses who is offered a pack. It keeps neither the pack nor the names of its tags secret.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from packs.names import DOCUMENT_ID_PATTERN
from packs.wire.app_versions import VersionRange, read_app_version
from packs.wire.errors import BadAudience
from packs.wire.fields import Fields
from packs.wire.regions import check_region

# A tag is written like a document's id.
_TAG = re.compile(DOCUMENT_ID_PATTERN)
# Every phone downloads every tag of every offer. A tag names a group, so a release needs few.
MAX_TAGS = 32
_FACETS = frozenset({"platforms", "regions", "appVersion", "tags"})


@dataclass(frozen=True, slots=True, kw_only=True)
class Audience:
    """The phones that meet every facet that is set. A facet with several values is met by any one of them."""

    platforms: tuple[str, ...] = ()
    regions: tuple[str, ...] = ()
    app_version: VersionRange | None = None
    tags: tuple[str, ...] = ()

    @classmethod
    def parse(
        cls,
        *,
        known_platforms: Collection[str],
        platforms: Iterable[str] = (),
        regions: Iterable[str] = (),
        app_version: str | None = None,
        tags: Iterable[str] = (),
    ) -> Self:
        """Make an audience from what a person typed. A value may hold several names, with commas between them.

        `known_platforms` are the engine profile's. Raises BadAudience, which names the wrong value and the fix.
        """
        version_range = None
        if app_version is not None:
            version_range = VersionRange.parse(app_version)
        audience = cls(
            platforms=split_names(platforms),
            regions=split_names(regions),
            app_version=version_range,
            tags=split_names(tags),
        )
        for platform in audience.platforms:
            _check_platform(platform, known_platforms)
        for region in audience.regions:
            check_region(region)
        for tag in audience.tags:
            check_tag(tag)
        if len(audience.tags) > MAX_TAGS:
            raise BadAudience(
                f"An audience has at most {MAX_TAGS} tags, and this one has {len(audience.tags)}. "
                "Have the app give one tag to the whole group."
            )
        return audience

    def unmet_facets(
        self, *, platform: str, region: str | None, app_version: str | None, tags: Collection[str]
    ) -> list[str]:
        """Return which of "platform", "region", "app version" and "tag" keep an app out of this audience."""
        unmet = []
        if self.platforms and platform not in self.platforms:
            unmet.append("platform")
        if self.regions and not self._has_region(region):
            unmet.append("region")
        if self.app_version is not None:
            version = read_app_version(app_version or "")
            if version is None or version not in self.app_version:
                unmet.append("app version")
        if self.tags and set(self.tags).isdisjoint(tags):
            unmet.append("tag")
        return unmet

    def _has_region(self, region: str | None) -> bool:
        # Android gives a SIM card's country in lower case.
        return region is not None and region.isascii() and region.upper() in self.regions

    def describe(self) -> str:
        """Return the audience in words, such as "phones on ios, in DE or FR, with app version >=2.3"."""
        phrases = []
        if self.platforms:
            phrases.append(f"on {_any_of(self.platforms)}")
        if self.regions:
            phrases.append(f"in {_any_of(self.regions)}")
        if self.app_version is not None:
            phrases.append(f"with app version {self.app_version}")
        if self.tags:
            phrases.append(f"tagged {_any_of(self.tags)}")
        if not phrases:
            return "everyone"
        return "phones " + ", ".join(phrases)

    def to_json(self) -> dict[str, Any]:
        """Return the value of `needs.audience`. It is empty for everyone."""
        fields: dict[str, Any] = {}
        if self.platforms:
            fields["platforms"] = list(self.platforms)
        if self.regions:
            fields["regions"] = list(self.regions)
        if self.app_version is not None:
            fields["appVersion"] = self.app_version.to_json()
        if self.tags:
            fields["tags"] = list(self.tags)
        return fields

    @classmethod
    def from_json(cls, value: object) -> Self:
        """Read what `to_json` wrote. Raises Malformed for an unknown facet too, because it narrows the audience."""
        fields = Fields(value, "the audience")
        if not fields.raw.keys() <= _FACETS:
            fields.refuse("each name", "platforms, regions, appVersion or tags")
        version_range = None
        if "appVersion" in fields.raw:
            version_range = VersionRange.from_json(fields.child("appVersion"))
        return cls(
            platforms=_read_names(fields, "platforms"),
            regions=_read_names(fields, "regions"),
            app_version=version_range,
            tags=_read_names(fields, "tags"),
        )


EVERYONE = Audience()


def split_names(values: Iterable[str]) -> tuple[str, ...]:
    """Return the distinct names in the values of a repeated flag, sorted. Commas separate names in one value."""
    names = set()
    for value in values:
        for name in value.split(","):
            names.add(name.strip())
    return tuple(sorted(names))


def check_tag(tag: str) -> None:
    """Raise BadAudience, with a hint, unless the text can be a tag."""
    if _TAG.fullmatch(tag):
        return
    if _TAG.fullmatch(tag.lower()):
        hint = f'Write "{tag.lower()}".'
    else:
        hint = (
            'Use up to 64 lower-case letters, digits, ".", "_" and "-", such as "beta-testers". '
            "Anyone can read a tag in the list, so name a group and never a person."
        )
    raise BadAudience(f"{tag[:80]!r} cannot be a tag. {hint}")


def _check_platform(platform: str, known_platforms: Collection[str]) -> None:
    if platform in known_platforms:
        return
    if platform.lower() in known_platforms:
        hint = f'Write "{platform.lower()}".'
    else:
        hint = f"Use one of: {', '.join(known_platforms)}."
    raise BadAudience(f"The platform {platform[:80]!r} is not in the engine profile. {hint}")


def _read_names(fields: Fields, key: str) -> tuple[str, ...]:
    if key not in fields.raw:
        return ()
    names = fields.texts(key)
    if not names:
        fields.refuse(key, "a list of at least one name")
    return names


def _any_of(names: Sequence[str]) -> str:
    """Join names as "a, b or c"."""
    if len(names) == 1:
        return names[0]
    return f"{', '.join(names[:-1])} or {names[-1]}"
