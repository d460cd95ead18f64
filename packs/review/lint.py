"""Finds what is valid in a document but probably wrong. The rules about wiring are in `lint_logic`."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from typing import Any

from packs.analysis.content_facts import (
    formulas_of,
    wired_ids,
)
from packs.analysis.formula_ranges import formula_range
from packs.base.findings import Finding, pointer
from packs.base.units import format_quantity
from packs.gate.figures.kill_mark import find_missing_kill_mark
from packs.gate.files import find_places
from packs.gate.glyphs import find_doubtful_glyphs
from packs.model.content import BoundBlock, Content
from packs.model.formula import Formula
from packs.model.libraries import Entry, library_entries
from packs.model.traversal import Visit, walk
from packs.review.diff_blocks import fingerprint
from packs.review.explain import blocks_by_asset
from packs.review.format_values import formula_text, value_in_words
from packs.review.lint_languages import lint_languages
from packs.review.lint_logic import lint_logic
from packs.review.lint_parameters import lint_parameters
from packs.runtime.maps.definition import MapDefinition
from packs.runtime.maps.geometry import Box
from packs.runtime.values import Env, resolve
from packs.translation.messages import messages_of

# The behaviours that exist only for formulas to read, and the formula input that reads each.
_INPUT_BY_BEHAVIOUR = {"curve": "curve", "noise": "random"}


def lint(content: Content, source: Any = None) -> list[Finding]:
    """Return advice on a valid document: what is unused, repeated, out of sight, too late or never set off.

    `source` is the document's JSON. Without it, stale translations are not all found.
    """
    visits: list[Visit] = []
    for block in content.blocks:
        visits.extend(walk(block.spec.params, block.p, f"{block.path}/p"))
    referenced_names = {visit.value for visit in visits if visit.param.type == "reference"}
    ids_in_formulas: set[str] = set()
    for formula in formulas_of(content):
        for read in formula.inputs:
            ids_in_formulas.update(read.ids)
    return [
        *_find_unused_assets(content),
        *_find_unused_pins(content, referenced_names),
        *_find_constant_formulas(content, visits),
        *_find_unread_curves_and_noise(content, ids_in_formulas),
        *_check_shared_entries(content, visits),
        *_find_duplicate_blocks(content, referenced_names),
        *_find_blocks_outside_frame(content),
        *_find_late_blocks(content),
        *_find_late_cues(content),
        *find_missing_kill_mark(content),
        *find_doubtful_glyphs(content),
        *lint_languages(content, source),
        *find_places(content),
        *lint_parameters(content),
        *lint_logic(content, ids_in_formulas),
    ]


def _find_unused_assets(content: Content) -> Iterator[Finding]:
    for name, block_ids in sorted(blocks_by_asset(content).items()):
        if not block_ids:
            size = len(content.asset(name).data)
            yield Finding(
                rule="unused-asset",
                path=pointer("assets", name),
                found=f"No block uses {name}, and every player would download its {size:,} bytes",
                hint='Remove it from "assets", or name it in a block.',
            )


def _find_unused_pins(content: Content, referenced_names: Set[str]) -> Iterator[Finding]:
    for item in sorted(content.deps.keys() - referenced_names):
        yield Finding(
            rule="unused-pin",
            path=pointer("deps", item),
            found=f"No block refers to {item}, and every player would download it",
            hint='Remove it from "deps", or name it in a block.',
        )


def _find_constant_formulas(content: Content, visits: Sequence[Visit]) -> Iterator[Finding]:
    """Yield a finding for each formula that gives the same result whatever its inputs are."""
    inputs = content.profile.section("inputs").get(content.document.kind, {})
    for param, value, path in visits:
        if not isinstance(value, Formula):
            continue
        lowest, highest = formula_range(value, inputs)
        if lowest == highest:
            result = value_in_words(param, lowest)
            yield Finding(
                rule="constant-formula",
                path=f"{path}/expr",
                found=f"{formula_text(value)} always gives {result}",
                hint=f"Write {result} in its place, or make it read an input and stay within the parameter's bounds.",
            )


def _find_unread_curves_and_noise(content: Content, ids_in_formulas: Set[str]) -> Iterator[Finding]:
    """Yield a finding for each curve or random number that no formula reads."""
    for behaviour_name, input_name in _INPUT_BY_BEHAVIOUR.items():
        for block, _ in content.having(behaviour_name):
            if block.id not in ids_in_formulas:
                yield Finding(
                    rule="unused-shared",
                    path=block.path,
                    found=f"No formula reads {block.id}",
                    hint=f"Read it in a formula, as {input_name}({block.id}), or remove it.",
                )


def _check_shared_entries(content: Content, visits: Sequence[Visit]) -> Iterator[Finding]:
    """Yield a finding for each entry of a shared block that is named twice, and each unused colour or text.

    A compiled `use` leaves only its value behind, so an entry counts as used if another block has that value.
    """
    entries = list(_shared_entries(content))
    if not entries:
        return
    shared_block_paths = {block.path for block, _ in entries}
    used_values = {content.document.title}
    for visit in visits:
        block_path = visit.path.partition("/p/")[0]
        if isinstance(visit.value, str) and block_path not in shared_block_paths:
            used_values.add(visit.value)

    # `stale-translation` reports these. Removing one would lose its translations, and using it would undo the edit.
    for message in messages_of(content):
        if message.phrase and message.translations and message.phrase.text != message.text:
            used_values.add(message.phrase.text)

    seen_names = set()
    for block, entry in entries:
        name = f"{block.id}.{entry.name}"
        path = block.path + entry.path
        if name in seen_names:
            found = f"{name} is named twice, and only the first counts"
            hint = "Rename or remove this one."
            yield Finding(rule="repeated-name", path=f"{path}/name", found=found, hint=hint)
        elif isinstance(entry.value, str) and entry.value not in used_values:
            hint = f'Write {{"use": "{name}"}} where it belongs, or remove it.'
            yield Finding(rule="unused-shared", path=path, found=f"No block uses {name}", hint=hint)
        seen_names.add(name)


def _shared_entries(content: Content) -> Iterator[tuple[BoundBlock, Entry]]:
    """Yield each named colour, text and shape of the document, with the block that holds it."""
    for block in content.blocks:
        for behaviour in block.behaviours:
            for entry in library_entries(behaviour):
                yield block, entry


def _find_duplicate_blocks(content: Content, referenced_names: Set[str]) -> Iterator[Finding]:
    """Yield a finding for each block that is the same as an earlier one in everything but its id.

    Equal blocks do different things if they are wired, are referred to, or draw their own random numbers.
    """
    distinct_ids = wired_ids(content) | referenced_names
    first_id_by_fingerprint: dict[str, str] = {}
    for block in content.blocks:
        if block.id in distinct_ids or block.behaviour("noise"):
            continue
        first_id = first_id_by_fingerprint.setdefault(fingerprint(block), block.id)
        if first_id != block.id:
            found = f"{block.id} is the same as {first_id} in everything but its id"
            yield Finding(
                rule="duplicate-block", path=block.path, found=found, hint="Change it, or remove it."
            )


def _find_blocks_outside_frame(content: Content) -> Iterator[Finding]:
    """Yield a finding for each block that never moves and lies wholly outside the map's frame."""
    if not any(content.having("frame")):
        return
    definition = MapDefinition(content)
    frame = definition.frame
    for block in definition.blocks:
        # A block that moves may start outside and come in later.
        if not block.shape or block.motion:
            continue
        box = block.shape.bounds
        if box.x1 < frame.x0 or box.x0 > frame.x1 or box.y1 < frame.y0 or box.y0 > frame.y1:
            yield Finding(
                rule="outside-frame",
                path=block.bound.path,
                found=f"{block.id} lies wholly outside the frame, at {_box_in_words(box)}",
                allowed=_box_in_words(frame),
                hint="Move it inside, enlarge the frame, or remove it. Check its units and signs: y is up.",
            )


def _box_in_words(box: Box) -> str:
    x_range = f"{format_quantity(box.x0, 'length')} to {format_quantity(box.x1, 'length')}"
    y_range = f"{format_quantity(box.y0, 'length')} to {format_quantity(box.y1, 'length')}"
    return f"x {x_range}, y {y_range}"


def _find_late_blocks(content: Content) -> Iterator[Finding]:
    """Yield a finding for each block that would start only when the film or taunt is over."""
    mark_times = {block.id: resolve(mark.slots["at"], Env()) for block, mark in content.having("mark")}
    for _, running_time in content.having("running-time"):
        length = running_time.slots["length"]
        for block, window in content.having("window"):
            slots = resolve(window.slots, Env())
            start = mark_times.get(slots["after"], 0) + slots["at"]
            if start < length:
                continue
            finding = _too_late_finding(block.path, f"{block.id} starts", start, "the end", length)
            if running_time.slots["slow"]:
                finding = replace(finding, found=f"{finding.found}, in story time")
            yield finding


def _find_late_cues(content: Content) -> Iterator[Finding]:
    """Yield a finding for each cue that never fires, because its timeline starts over before then."""
    for block, schedule in content.having("schedule"):
        period = schedule.slots["repeat"]
        for index, cue in enumerate(schedule.slots["cues"]):
            if period and cue["at"] >= period:
                path = block.path + schedule.pointer("cues", index, "at")
                yield _too_late_finding(path, f"The cue {cue['name']} is", cue["at"], "the repeat", period)


def _too_late_finding(path: str, subject: str, tick: int, limit_name: str, limit_tick: int) -> Finding:
    """Return the finding for something that happens at `tick`, which is not before `limit_tick`."""
    time = format_quantity(tick, "time")
    limit = format_quantity(limit_tick, "time")
    return Finding(
        rule="after-the-end",
        path=path,
        found=f"{subject} at {time}, and {limit_name} comes at {limit}",
        allowed=f"before {limit}",
        hint=f"Make it earlier, make {limit_name} later, or remove it.",
    )
