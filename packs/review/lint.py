"""What is valid but probably wrong. The rules about wiring are in `lint_logic`."""

from collections.abc import Iterator
from dataclasses import replace

from packs.analysis.formula_ranges import formula_range
from packs.base.findings import Finding, pointer
from packs.base.units import format_quantity
from packs.gate.glyphs import doubtful_glyphs
from packs.model.content import Content
from packs.model.formula import Formula
from packs.model.libraries import entries_of
from packs.model.traversal import Visit, walk
from packs.review.explain import asset_users
from packs.review.format_values import formula_text, value_in_words
from packs.review.lint_logic import lint_logic
from packs.runtime.maps.definition import MapDefinition
from packs.runtime.maps.geometry import Box
from packs.runtime.values import Env, resolve


def lint(content: Content) -> list[Finding]:
    visits = [visit for part in content.blocks for visit in walk(part.spec.params, part.p, f"{part.path}/p")]
    read = {
        id for _, value, _ in visits if isinstance(value, Formula) for each in value.inputs for id in each.ids
    }
    return [
        *_unused_files(content, visits),
        *_constant_formulas(content, visits),
        *_unread_numbers(content, read),
        *_libraries(content, visits),
        *_duplicates(content),
        *_outside_frame(content),
        *_late_blocks(content),
        *_late_cues(content),
        *doubtful_glyphs(content),
        *lint_logic(content, read),
    ]


def _unused_files(content: Content, visits: list[Visit]) -> Iterator[Finding]:
    for name, users in sorted(asset_users(content).items()):
        if not users:
            size = len(content.asset(name).data)
            yield Finding(
                rule="unused-asset",
                path=pointer("assets", name),
                found=f"No block uses {name}, and every player would download its {size:,} bytes",
                hint='Remove it from "assets", or name it in a block.',
            )
    named = {value for param, value, _ in visits if param.type == "reference"}
    for item in sorted(content.deps.keys() - named):
        found = f"No block refers to {item}, and every player would download it"
        hint = 'Remove it from "deps", or name it in a block.'
        yield Finding(rule="unused-pin", path=pointer("deps", item), found=found, hint=hint)


def _constant_formulas(content: Content, visits: list[Visit]) -> Iterator[Finding]:
    inputs = content.profile.section("inputs").get(content.document.kind, {})
    for param, value, path in visits:
        if isinstance(value, Formula) and len(ends := set(formula_range(value, inputs))) == 1:
            always = value_in_words(param, ends.pop())
            yield Finding(
                rule="constant-formula",
                path=f"{path}/expr",
                found=f"{formula_text(value)} always gives {always}",
                hint=f"Write {always} in its place, or make it read an input and stay within the parameter's bounds.",
            )


def _unread_numbers(content: Content, read: set[str]) -> Iterator[Finding]:
    for behaviour, input in (("curve", "curve"), ("noise", "random")):
        for part, _ in content.having(behaviour):
            if part.id not in read:
                hint = f"Read it in a formula, as {input}({part.id}), or remove it."
                yield Finding(
                    rule="unused-shared", path=part.path, found=f"No formula reads {part.id}", hint=hint
                )


def _libraries(content: Content, visits: list[Visit]) -> Iterator[Finding]:
    """A `use` leaves only its value behind, so an entry counts as used if any other block has that value."""
    entries = [
        (part, entry) for part in content.blocks for bound in part.behaviours for entry in entries_of(bound)
    ]
    holders = {part.path for part, _ in entries}
    values = {
        value
        for _, value, path in visits
        if isinstance(value, str) and path.partition("/p/")[0] not in holders
    }
    names = set()
    for part, entry in entries:
        name, path = f"{part.id}.{entry.name}", part.path + entry.path
        if name in names:
            found = f"{name} is named twice, and only the first counts"
            yield Finding(
                rule="repeated-name", path=f"{path}/name", found=found, hint="Rename or remove this one."
            )
        elif isinstance(entry.value, str) and entry.value not in values:
            hint = f'Write {{"use": "{name}"}} where it belongs, or remove it.'
            yield Finding(rule="unused-shared", path=path, found=f"No block uses {name}", hint=hint)
        names.add(name)


def _duplicates(content: Content) -> Iterator[Finding]:
    # Twins that are wired or named apart, or that draw their own random numbers, do different things.
    apart = {end.owner for wire in content.document.wires for end in (wire.source, wire.target)}
    apart |= {
        v
        for part in content.blocks
        for p, v, _ in walk(part.spec.params, part.p, "")
        if p.type == "reference"
    }
    first: dict[str, str] = {}
    for part in content.blocks:
        if part.id not in apart and not part.behaviour("noise"):
            twin = first.setdefault(repr((part.spec.type, part.gore, part.p)), part.id)
            if twin != part.id:
                found = f"{part.id} is the same as {twin} in everything but its id"
                yield Finding(
                    rule="duplicate-block", path=part.path, found=found, hint="Change it, or remove it."
                )


def _outside_frame(content: Content) -> Iterator[Finding]:
    if not any(content.having("frame")):
        return
    layout = MapDefinition(content)
    frame = layout.frame
    for fixture in layout.blocks:
        # A part that moves may be waiting in the wings.
        if fixture.shape and not fixture.motion:
            box = fixture.shape.bounds
            if box.x1 < frame.x0 or box.x0 > frame.x1 or box.y1 < frame.y0 or box.y0 > frame.y1:
                yield Finding(
                    rule="outside-frame",
                    path=fixture.bound.path,
                    found=f"{fixture.id} lies wholly outside the frame, at {_extent(box)}",
                    allowed=_extent(frame),
                    hint="Move it inside, enlarge the frame, or remove it. Check its units and signs: y is up.",
                )


def _extent(box: Box) -> str:
    x0, x1, y0, y1 = (format_quantity(each, "length") for each in (box.x0, box.x1, box.y0, box.y1))
    return f"x {x0} to {x1}, y {y0} to {y1}"


def _late_blocks(content: Content) -> Iterator[Finding]:
    marks = {part.id: resolve(bound.slots["at"], Env()) for part, bound in content.having("mark")}
    for _, clock in content.having("running-time"):
        for part, bound in content.having("window"):
            window = resolve(bound.slots, Env())
            start = marks.get(window["after"], 0) + window["at"]
            if start >= clock.slots["length"]:
                late = _too_late(part.path, f"{part.id} starts", start, clock.slots["length"], "the end")
                yield replace(late, found=f"{late.found}, in story time") if clock.slots["slow"] else late


def _late_cues(content: Content) -> Iterator[Finding]:
    for part, schedule in content.having("schedule"):
        for index, cue in enumerate(schedule.slots["cues"]):
            if schedule.slots["repeat"] and cue["at"] >= schedule.slots["repeat"]:
                path = part.path + schedule.pointer("cues", index, "at")
                yield _too_late(
                    path, f"The cue {cue['name']} is", cue["at"], schedule.slots["repeat"], "the repeat"
                )


def _too_late(path: str, what: str, start: int, end: int, limit: str) -> Finding:
    at, last = format_quantity(start, "time"), format_quantity(end, "time")
    return Finding(
        rule="after-the-end",
        path=path,
        found=f"{what} at {at}, and {limit} comes at {last}",
        allowed=f"before {last}",
        hint=f"Make it earlier, make {limit} later, or remove it.",
    )
