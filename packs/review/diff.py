"""What changed between two packs. It compares compiled values, so layout, comments and spelling of units never show."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from packs.base.hints import counted
from packs.engine.specs import TIERS, Effect, Param
from packs.gate.cost import cost_on
from packs.gate.size import bytes_by_platform
from packs.model.content import BoundBlock, Content
from packs.model.document import Endpoint, Wire
from packs.review.explain import files_in_words
from packs.review.format_values import fields_of, joined, sort_of, value_in_words
from packs.review.sentences import Speaker

Area = Literal["document", "block", "logic", "asset", "pin"]
Action = Literal["added", "removed", "changed", "renamed"]
# A reviewer must see every item of a list that changed.
_ALL = 1_000_000


@dataclass(frozen=True, slots=True)
class Change:
    """`subject` is an id, a wire, or a parameter such as "ladder.y1" or "spawns.points[2]"."""

    area: Area
    action: Action
    subject: str
    sentence: str
    affects_play: bool = False
    before: str | None = None
    after: str | None = None


@dataclass(frozen=True, slots=True)
class Shift:
    """A figure for one tier or platform. It is None on a side whose platform gets no offer."""

    name: str
    before: int | None
    after: int | None
    limit: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Diff:
    old: str
    new: str
    changes: tuple[Change, ...]
    cost: tuple[Shift, ...]
    size: tuple[Shift, ...]

    @property
    def play(self) -> list[Change]:
        return [change for change in self.changes if change.affects_play]

    @property
    def looks(self) -> list[Change]:
        return [change for change in self.changes if not change.affects_play]

    @property
    def summary(self) -> str:
        if not self.changes:
            return (
                "Nothing changed."
                if self.old == self.new
                else "The packs differ only in what the profile adds."
            )
        play = {0: "none affects", 1: "1 affects"}.get(len(self.play), f"{len(self.play):,} affect")
        return f"{counted(len(self.changes), 'change')}, of which {play} play."

    def to_json(self) -> dict[str, Any]:
        changes = [asdict(change) for change in self.changes]
        for change in changes:
            change["affectsPlay"] = change.pop("affects_play")
        return {**asdict(self), "same": self.old == self.new, "summary": self.summary, "changes": changes}


def diff(old: Content, new: Content) -> Diff:
    speakers = Speaker(old), Speaker(new)
    renamed = _renames((*old.blocks, *old.nodes), (*new.blocks, *new.nodes))
    changes = (
        *_document(old, new),
        *_parts("block", old.blocks, new.blocks, speakers, renamed),
        *_parts("logic", old.nodes, new.nodes, speakers, renamed),
        *_wires(old.document.wires, new.document.wires, speakers, renamed),
        *_assets(old, new),
        *_pins(old, new),
    )
    costs = ((tier, cost_on(old, tier), cost_on(new, tier)) for tier in TIERS)
    before, after = bytes_by_platform(old), bytes_by_platform(new)
    limit = new.profile.limit("packBytes")
    return Diff(
        old=old.hash,
        new=new.hash,
        changes=changes,
        cost=tuple(Shift(tier, was.total, now.total, now.budget) for tier, was, now in costs),
        size=tuple(Shift(name, before.get(name), after.get(name), limit) for name in new.profile.platforms),
    )


def _changed(area: Area, subject: str, before: str, after: str, *, play: bool = False) -> Change:
    return Change(area, "changed", subject, f"{subject}: {before} is now {after}.", play, before, after)


def _document(old: Content, new: Content) -> Iterator[Change]:
    if old.item != new.item:
        yield _changed("document", "item", old.item, new.item)
    if old.document.title != new.document.title:
        yield _changed("document", "title", f'"{old.document.title}"', f'"{new.document.title}"')
    if old.api != new.api:
        yield _changed("document", "engine API", str(old.api), str(new.api))


def _renames(old: Sequence[BoundBlock], new: Sequence[BoundBlock]) -> Mapping[str, str]:
    """Old id to new, where a part went and another came that is the same in all else."""

    def likeness(part: BoundBlock) -> str:
        return repr((part.spec.type, part.gore, part.p))

    old_ids, new_ids = {part.id for part in old}, {part.id for part in new}
    arrivals: dict[str, list[str]] = {}
    for part in reversed(new):
        if part.id not in old_ids:
            arrivals.setdefault(likeness(part), []).append(part.id)
    gone = (part for part in old if part.id not in new_ids)
    return {part.id: twins.pop() for part in gone if (twins := arrivals.get(likeness(part)))}


def _parts(
    area: Area,
    old: Sequence[BoundBlock],
    new: Sequence[BoundBlock],
    speakers: tuple[Speaker, Speaker],
    renamed: Mapping[str, str],
) -> Iterator[Change]:
    before, after = {renamed.get(part.id, part.id): part for part in old}, {part.id: part for part in new}
    for id, part in before.items():
        if id not in after:
            words = speakers[0].part(part)
            yield Change(area, "removed", id, f"Removed: {words}", part.spec.effect == "sim", before=words)
    for id, part in after.items():
        was, plays = before.get(id), part.spec.effect == "sim"
        if was is None:
            words = speakers[1].part(part)
            yield Change(area, "added", id, f"Added: {words}", plays, after=words)
        elif was.id != id:
            # A block's random stream is seeded by its id.
            seeded = any(map(part.behaviour, ("chance", "pick", "noise", "occasion", "supply")))
            yield Change(area, "renamed", id, f"{was.id} is now called {id}.", seeded, was.id, id)
        elif sort_of(was) != sort_of(part):
            then, now = speakers[0].part(was), speakers[1].part(part)
            yield Change(
                area, "changed", id, f"Was: {then} Now: {now}", plays or was.spec.effect == "sim", then, now
            )
        else:
            yield from _fields(area, id, part.spec.params, was.p, part.p, part.spec.effect)
            if was.gore != part.gore:
                yield _changed(
                    area, f"{id}.gore", *(joined(each.gore or ["every level"]) for each in (was, part))
                )
    then_order, now_order = [id for id in before if id in after], [id for id in after if id in before]
    if then_order != now_order:
        moved = next(now for then, now in zip(then_order, now_order, strict=True) if then != now)
        yield Change(area, "changed", "order", f"They are listed in another order, from {moved} on.")


def _fields(
    area: Area,
    subject: str,
    params: Mapping[str, Param],
    old: Mapping[str, Any],
    new: Mapping[str, Any],
    effect: Effect,
) -> Iterator[Change]:
    for name, param in params.items():
        # A parameter that only the newer profile has stands at its default on the older side.
        if name in old and name in new:
            yield from _value(area, f"{subject}.{name}", param, old[name], new[name], param.effect or effect)


def _value(area: Area, subject: str, param: Param, old: Any, new: Any, effect: Effect) -> Iterator[Change]:
    if old == new:
        return
    if (
        isinstance(old, Mapping)
        and isinstance(new, Mapping)
        and fields_of(param, old) is fields_of(param, new)
    ):
        yield from _fields(area, subject, fields_of(param, new), old, new, effect)
    elif param.of and isinstance(old, tuple) and isinstance(new, tuple):
        yield from _items(area, subject, param, old, new, effect)
    else:
        before, after = (value_in_words(param, each, most=_ALL) for each in (old, new))
        yield _changed(area, subject, before, after, play=effect == "sim")


def _items(
    area: Area, subject: str, param: Param, old: tuple[Any, ...], new: tuple[Any, ...], effect: Effect
) -> Iterator[Change]:
    assert param.of is not None
    # A keyframe is a record of the fields that its track declares.
    of = param.of if param.type == "list" else Param(name=param.name, type="record", fields=param.fields)
    # What both lists end with has only moved along.
    while old and new and len(old) != len(new) and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    for index in range(max(len(old), len(new))):
        where = f"{subject}[{index}]"
        if index < min(len(old), len(new)):
            yield from _value(area, where, of, old[index], new[index], effect)
        elif index < len(new):
            words = value_in_words(of, new[index], most=_ALL)
            yield Change(area, "added", where, f"{subject} gains {words}.", effect == "sim", after=words)
        else:
            words = value_in_words(of, old[index], most=_ALL)
            yield Change(area, "removed", where, f"{subject} loses {words}.", effect == "sim", before=words)


def _wires(
    old: Sequence[Wire], new: Sequence[Wire], speakers: tuple[Speaker, Speaker], renamed: Mapping[str, str]
) -> Iterator[Change]:
    def moved(end: Endpoint) -> Endpoint:
        return Endpoint(renamed.get(end.owner, end.owner), end.port)

    before, after = {Wire(moved(wire.source), moved(wire.target)): wire for wire in old}, set(new)
    for key, wire in before.items():
        if key not in after:
            sentence = f"Wire removed: {speakers[0].wire(wire)}"
            yield Change("logic", "removed", f"{wire.source} -> {wire.target}", sentence, affects_play=True)
    for wire in new:
        if wire not in before:
            sentence = f"Wire added: {speakers[1].wire(wire)}"
            yield Change("logic", "added", f"{wire.source} -> {wire.target}", sentence, affects_play=True)
    if before.keys() == after and list(before) != list(new):
        yield Change("logic", "changed", "wires", "The wires are listed in another order.")


def _assets(old: Content, new: Content) -> Iterator[Change]:
    def hashes(content: Content, name: str) -> dict[str, str]:
        return {platform: file.hash for platform, file in content.assets.get(name, {}).items()}

    for name in sorted(old.assets.keys() | new.assets.keys()):
        if hashes(old, name) != hashes(new, name):
            before, after = (
                files_in_words(side, name) if name in side.assets else None for side in (old, new)
            )
            action: Action = "changed" if before and after else "added" if after else "removed"
            words = (
                f"is another file: {before} became {after}"
                if before and after
                else f"({before or after}) is {action}"
            )
            yield Change("asset", action, name, f"The asset {name} {words}.", False, before, after)


def _pins(old: Content, new: Content) -> Iterator[Change]:
    for item in sorted(old.deps.keys() | new.deps.keys()):
        before, after = old.document.deps.get(item), new.document.deps.get(item)
        if before and after and before != after:
            inner = diff(old.deps[item], new.deps[item])
            sentence = f"The pin of {item} moves from {before[:12]} to {after[:12]}. In it: {inner.summary}"
            yield Change("pin", "changed", item, sentence, bool(inner.play), before, after)
        elif before != after:
            action: Action = "added" if after else "removed"
            yield Change("pin", action, item, f"The pin of {item} is {action}.", True, before, after)
