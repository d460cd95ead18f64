"""Says what changed between two packs.

It compares compiled values, so layout, comments and the spelling of units never show as changes.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from packs.base.hints import counted
from packs.engine.specs import TIERS
from packs.gate.cost import cost_on
from packs.gate.size import bytes_by_platform
from packs.model.content import Content
from packs.review.changes import Change, text_change, value_change
from packs.review.diff_blocks import BlockComparison
from packs.review.explain import SHORT_HASH_LENGTH, files_in_words


@dataclass(frozen=True, slots=True)
class BudgetUse:
    """The cost on one tier or the size on one platform, in each pack, beside its limit.

    A size is None for a pack that is not offered on that platform.
    """

    name: str
    before: int | None
    after: int | None
    limit: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Diff:
    """Everything that differs between two packs. `old` and `new` are their hashes."""

    old: str
    new: str
    changes: tuple[Change, ...]
    cost: tuple[BudgetUse, ...]
    size: tuple[BudgetUse, ...]

    @property
    def play(self) -> list[Change]:
        """Return the changes that affect play."""
        return [change for change in self.changes if change.affects_play]

    @property
    def looks(self) -> list[Change]:
        """Return the changes that do not affect play."""
        return [change for change in self.changes if not change.affects_play]

    @property
    def summary(self) -> str:
        """Return one sentence that counts the changes, and those that affect play."""
        if not self.changes and self.old == self.new:
            return "Nothing changed."
        if not self.changes:
            return "The packs differ only in what the profile adds."
        play_count = len(self.play)
        if play_count == 0:
            how_many_affect = "none affects"
        elif play_count == 1:
            how_many_affect = "1 affects"
        else:
            how_many_affect = f"{play_count:,} affect"
        return f"{counted(len(self.changes), 'change')}, of which {how_many_affect} play."

    def to_json(self) -> dict[str, Any]:
        changes = list(map(_change_to_json, self.changes))
        return {**asdict(self), "same": self.old == self.new, "summary": self.summary, "changes": changes}


# The differences between pinned packs, by their two hashes. Many paths of pins can lead to one pair.
_Compared = dict[tuple[str, str], Diff]


def _change_to_json(change: Change) -> dict[str, Any]:
    value = asdict(change)
    value["affectsPlay"] = value.pop("affects_play")
    value["inside"] = list(map(_change_to_json, change.inside))
    return value


def diff(old: Content, new: Content) -> Diff:
    """Compare two packs: their blocks, logic, assets and pins, and their cost and size."""
    return _diff(old, new, compared={})


def _diff(old: Content, new: Content, compared: _Compared) -> Diff:
    """Compare two packs, and add the pinned packs that were compared on the way to `compared`."""
    changes = (
        *_compare_headers(old, new),
        *BlockComparison(old, new).changes(),
        *_compare_assets(old, new),
        *_compare_pins(old, new, compared),
    )
    return Diff(
        old=old.hash,
        new=new.hash,
        changes=changes,
        cost=tuple(_compare_costs(old, new)),
        size=tuple(_compare_sizes(old, new)),
    )


def _compare_costs(old: Content, new: Content) -> Iterator[BudgetUse]:
    """Yield the cost of both packs on each tier of phone."""
    for tier in TIERS:
        old_cost = cost_on(old, tier)
        new_cost = cost_on(new, tier)
        yield BudgetUse(tier, old_cost.total, new_cost.total, new_cost.budget)


def _compare_sizes(old: Content, new: Content) -> Iterator[BudgetUse]:
    """Yield the size of both packs on each platform, in bytes."""
    old_sizes = bytes_by_platform(old)
    new_sizes = bytes_by_platform(new)
    limit = new.profile.limit("packBytes")
    for platform in new.profile.platforms:
        yield BudgetUse(platform, old_sizes.get(platform), new_sizes.get(platform), limit)


def _compare_headers(old: Content, new: Content) -> Iterator[Change]:
    """Yield the changes to the item's name, its title, its tags and its engine API."""
    if old.item != new.item:
        yield value_change("document", "item", old.item, new.item)
    if old.document.title != new.document.title:
        yield text_change("document", "title", old.document.title, new.document.title)
    if old.document.tags != new.document.tags:
        yield value_change("document", "tags", _tags_in_words(old), _tags_in_words(new))
    if old.api != new.api:
        yield value_change("document", "engine API", str(old.api), str(new.api))


def _tags_in_words(content: Content) -> str:
    return ", ".join(content.document.tags) or "none"


def _compare_assets(old: Content, new: Content) -> Iterator[Change]:
    """Yield a change for each asset that was added or removed, or that has another file."""
    for name in sorted(old.assets.keys() | new.assets.keys()):
        if old.assets.get(name) == new.assets.get(name):
            continue
        if name not in old.assets:
            after = files_in_words(new, name)
            yield Change("asset", "added", name, f"The asset {name} ({after}) is added.", after=after)
        elif name not in new.assets:
            before = files_in_words(old, name)
            yield Change("asset", "removed", name, f"The asset {name} ({before}) is removed.", before=before)
        else:
            before = files_in_words(old, name)
            after = files_in_words(new, name)
            sentence = (
                f"The asset {name} is another file: {before} ({_short_hashes(old, name)}) "
                f"became {after} ({_short_hashes(new, name)})."
            )
            yield Change("asset", "changed", name, sentence, before=before, after=after)


def _short_hashes(content: Content, asset_name: str) -> str:
    """Return the start of the hash of each of an asset's files. Two files can have the same type and size."""
    hashes = []
    for _, file in sorted(content.assets[asset_name].items()):
        hashes.append(file.hash)
        if file.bundled is not None:
            hashes.append(file.bundled.hash)
    return ", ".join(file_hash[:SHORT_HASH_LENGTH] for file_hash in hashes)


def _compare_pins(old: Content, new: Content, compared: _Compared) -> Iterator[Change]:
    """Yield a change for each pin that was added, removed or moved. A move holds the pinned pack's changes."""
    for item in sorted(old.deps.keys() | new.deps.keys()):
        before = old.document.deps.get(item)
        after = new.document.deps.get(item)
        if before == after:
            continue
        if before is None:
            yield Change("pin", "added", item, f"The pin of {item} is added.", affects_play=True, after=after)
        elif after is None:
            sentence = f"The pin of {item} is removed."
            yield Change("pin", "removed", item, sentence, affects_play=True, before=before)
        else:
            is_told_above = (before, after) in compared
            if not is_told_above:
                compared[before, after] = _diff(old.deps[item], new.deps[item], compared)
            inner = compared[before, after]
            move = f"from {before[:SHORT_HASH_LENGTH]} to {after[:SHORT_HASH_LENGTH]}"
            sentence = f"The pin of {item} moves {move}. In it: {inner.summary}"
            inside = inner.changes
            if is_told_above:
                sentence += " They are listed under another pin."
                inside = ()
            yield Change("pin", "changed", item, sentence, bool(inner.play), before, after, inside)
