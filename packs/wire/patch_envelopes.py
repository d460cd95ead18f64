"""Decides which envelopes travel in a content list's patch, so that a large release takes one request a pack.

Every phone that takes the patch downloads them, so it carries only those that about every phone needs.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from packs.wire.errors import WireError
from packs.wire.lists import Page, read_page_hashes

# A smaller release gains little, because its few envelopes arrive beside their packs.
_MIN_ENVELOPES = 8
# An envelope is about 1 KB. A phone adopts no list until it has all of the patch.
_MAX_ENVELOPES = 256


@dataclass(frozen=True, slots=True, kw_only=True)
class EnvelopeChange:
    """The hashes of the envelopes that every phone needs, as far as one version of a list changed them."""

    added: frozenset[str] = frozenset()
    removed: frozenset[str] = frozenset()


def find_envelope_change(old: bytes, new: bytes, read_page: Callable[[str], bytes | None]) -> EnvelopeChange:
    """Compare two content lists. A page that is missing or malformed is passed over."""
    old_pages = set(read_page_hashes(old))
    new_pages = set(read_page_hashes(new))
    before = _find_needed_envelopes(map(read_page, old_pages - new_pages))
    after = _find_needed_envelopes(map(read_page, new_pages - old_pages))
    return EnvelopeChange(added=after - before, removed=before - after)


def choose_envelopes(newest_first: Iterable[EnvelopeChange]) -> list[str]:
    """Return the hashes of the envelopes for a patch over these changes. The newest list names them all."""
    chosen: list[str] = []
    passed_over: set[str] = set()
    for change in newest_first:
        still_listed = change.added - passed_over
        if len(still_listed) >= _MIN_ENVELOPES:
            chosen.extend(sorted(still_listed))
        passed_over.update(change.added, change.removed)
    return chosen[:_MAX_ENVELOPES]


def _find_needed_envelopes(page_files: Iterable[bytes | None]) -> frozenset[str]:
    hashes: set[str] = set()
    for data in page_files:
        if data is None:
            continue
        with suppress(WireError):
            hashes.update(_find_needed_on_page(Page(data)))
    return frozenset(hashes)


def _find_needed_on_page(page: Page) -> Iterator[str]:
    """Yield, for each required item, the envelope of its best offer that is for everyone."""
    for item in page.required():
        for offer in page[item].offers:
            if offer.share is None and offer.needs.keys() == {"api"}:
                yield offer.envelope
                break
