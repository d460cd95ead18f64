"""Reads a game's own profile from its folder, and checks all of it, down to its defaults and examples."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, Refusal, pointer
from packs.base.jsonc.reader import MAX_BYTES, read_json, read_json_strict
from packs.base.jsonc.source import Source, steps_of
from packs.documents.compiler.document import compile_document
from packs.documents.compiler.scope import Scope
from packs.documents.compiler.values import compile_value
from packs.documents.generate.examples import example_document
from packs.engine.checks.declarations import check_declarations, check_shape
from packs.engine.kinds import Kind
from packs.engine.loading import (
    ProfileMergeConflict,
    extend_builtin_profile,
    merge_into,
    profile_files,
    profile_from_json,
)
from packs.engine.parse import declared_params, param_from_json
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec

# How many steps lead to a block's own parameter, as in "/blocks/3/params/0".
_OWN_PARAM_DEPTH = 4


def check_profile(merged: Mapping[str, Any]) -> list[Finding]:
    """Return the mistakes in a whole profile. Each stage of checks runs only if the one before has passed."""
    if isinstance(merged, dict) and "extends" in merged:
        found = "This is only part of a profile"
        hint = "Give the whole profile, as `studio profile check FOLDER --out FILE` writes it."
        return [Finding(rule="bad-profile", path="/extends", found=found, hint=hint)]
    return check_shape(merged) or _check_meaning(merged)


def load_profile(folder: Path) -> Profile:
    """Read and check a profile from a folder of files, or from one file.

    Raise Refusal with findings that name the file and the line.
    """
    sources = _read_files(folder)
    merged = _merge_files(sources)
    findings = _check_meaning(merged)
    if findings:
        raise Refusal(*(_locate_in_files(finding, sources, folder) for finding in findings))
    return profile_from_json(json.loads(json.dumps(merged)))


def _read_files(folder: Path) -> dict[Path, Source]:
    """Parse each file of a profile and check its shape. Raise Refusal with the mistakes of all the files."""
    files = [folder] if folder.is_file() else profile_files(folder)
    if not files:
        found = f"{folder} holds no profile"
        hint = "Name a folder of JSON files. `studio profile pull` fetches the registry's."
        raise Refusal(Finding(rule="bad-profile", file=str(folder), found=found, hint=hint))
    sources: dict[Path, Source] = {}
    findings: list[Finding] = []
    for file in files:
        try:
            with file.open("rb") as stream:
                source = read_json_strict(stream.read(MAX_BYTES + 1))
            sources[file] = source
            mistakes = [source.locate(finding) for finding in check_shape(source.root.value)]
        except Refusal as refusal:
            mistakes = list(refusal.findings)
        for mistake in mistakes:
            findings.append(replace(mistake, file=str(file)))
    if findings:
        raise Refusal(*findings)
    return sources


def _merge_files(sources: Mapping[Path, Source]) -> Mapping[str, Any]:
    """Merge a profile's files, over the built-in profile if they extend it. Raise Refusal if two disagree."""
    merged: dict[str, Any] = {}
    for file, source in sources.items():
        sections = {key: value for key, value in source.root.value.items() if key != "$schema"}
        try:
            merge_into(merged, sections)
        except ProfileMergeConflict as clash:
            found = "Another file of the profile gives this a different value"
            hint = "Set it in one file only."
            finding = Finding(rule="bad-profile", path=pointer(*clash.args), found=found, hint=hint)
            raise Refusal(replace(source.locate(finding), file=str(file))) from None
    if "extends" in merged:
        return extend_builtin_profile(merged)
    return merged


def _locate_in_files(finding: Finding, sources: Mapping[Path, Source], folder: Path) -> Finding:
    """Give a finding about the merged profile the file and line that it comes from, or else just the folder."""
    place = _find_file_and_path(finding.path or "", sources)
    if place is None:
        return replace(finding, file=str(folder))
    file, path = place
    located = sources[file].locate(replace(finding, path=path))
    return replace(located, file=str(file))


def _find_file_and_path(merged_path: str, sources: Mapping[Path, Source]) -> tuple[Path, str] | None:
    """Return the file that holds a path of the merged profile, and the path inside that file."""
    steps = steps_of(merged_path)
    if len(steps) < 2 or steps[0] not in ("blocks", "nodes"):
        for file, source in sources.items():
            if source.find(merged_path):
                return file, merged_path
        return None
    # The files' lists were joined in order, with the profile's own before the built-in ones.
    section = steps[0]
    index = int(steps[1])
    for file, source in sources.items():
        count = len(source.root.value.get(section, ()))
        if index < count:
            return file, pointer(section, index, *steps[2:])
        index -= count
    return None


def _check_meaning(merged: Mapping[str, Any]) -> list[Finding]:
    """Check the declarations, then the defaults, then the examples. Return the first findings that arise."""
    findings = check_declarations(merged)
    if findings:
        return findings
    profile = profile_from_json(merged)
    findings = list(_check_defaults(profile))
    if findings:
        return findings
    # An example is compiled once for each of its kinds, so the same finding may come several times.
    return list(dict.fromkeys(_check_examples(profile)))


def _check_defaults(profile: Profile) -> Iterator[Finding]:
    """Yield the findings for the first wrong default of each block and node."""
    for section, specs in (("blocks", profile.blocks), ("nodes", profile.nodes)):
        for index, block in enumerate(profile.complete.get(section, ())):
            yield from _check_block_defaults(block, specs[block["type"]], f"/{section}/{index}", profile)


def _check_block_defaults(
    block: Mapping[str, Any], spec: BlockSpec, block_path: str, profile: Profile
) -> list[Finding]:
    """Compile each default that a block declares, and return the findings of the first that is wrong."""
    # Inner parameters go first, because compiling a record compares its fields with their defaults.
    for declaration, path in reversed(list(declared_params(block, block_path))):
        if "default" not in declaration:
            continue
        is_own_param = path.count("/") == _OWN_PARAM_DEPTH
        if spec.tag and is_own_param and declaration.get("name") == spec.tag:
            param = spec.params[spec.tag]
        else:
            param = param_from_json(declaration)
        # A default cannot rely on a document's assets, pins or blocks.
        scope = Scope(profile)
        scope.assets = ()
        scope.deps = ()
        scope.every_id_is_known = True
        compile_value(scope, replace(param, expr=False), param.default, f"{path}/default", "sim")
        if scope.findings:
            return scope.findings
    return []


def _check_examples(profile: Profile) -> Iterator[Finding]:
    """Yield the mistakes in the example of every block, node and mode."""
    for spec, path in profile.every_spec():
        if not _is_adopted_without_its_example(spec, profile):
            yield from _check_example(spec, path, profile)
    # For a type with modes, `every_spec` gives only the modes. The type has an example of its own too.
    for section, specs in (("blocks", profile.blocks), ("nodes", profile.nodes)):
        for index, spec in enumerate(specs.values()):
            if spec.modes:
                yield from _check_example(spec, f"/{section}/{index}", profile)


def _is_adopted_without_its_example(spec: BlockSpec, profile: Profile) -> bool:
    """Return whether a release added this block, and its example uses a built-in block that the game left out.

    That is no mistake of the game's: a texture can paint the game's own ground too.
    """
    needed_types = {block["type"] for block in spec.example_with.get("blocks", ())}
    if needed_types.issubset(profile.blocks):
        return False
    declared = [*profile.source.get("blocks", ()), *profile.source.get("nodes", ())]
    return all(block["type"] != spec.type for block in declared)


def _check_example(spec: BlockSpec, spec_path: str, profile: Profile) -> Iterator[Finding]:
    """Compile one example in a document of each of its kinds. Yield findings that point into the profile."""
    example_path = "/blocks/0/p"
    if spec.type in profile.nodes:
        example_path = "/logic/nodes/0/p"
    required_types = set()
    for kind in spec.kinds:
        for required in profile.blocks.required_in(kind):
            required_types.add(required.type)

    for kind in _kinds_to_try(spec, profile):
        document = example_document(spec, kind, profile)
        source = read_json(json.dumps(document).encode())
        for finding in compile_document(source, profile).findings:
            path = finding.path or ""
            found = f"In the example of {spec.type}: {finding.found}"
            if path.startswith(example_path):
                inner_path = path.removeprefix(example_path)
                yield replace(finding, path=f"{spec_path}/example{inner_path}", found=found)
            # The example of a required block is reported once, when that block's turn comes.
            elif _block_type_at(document, path) not in required_types:
                yield replace(finding, path=f"{spec_path}/exampleWith", found=found)


def _block_type_at(document: Mapping[str, Any], path: str) -> Any:
    """Return the type of the block that a path points into, or None if it points elsewhere."""
    steps = steps_of(path)
    if len(steps) < 2 or steps[0] != "blocks":
        return None
    return document["blocks"][int(steps[1])]["type"]


def _kinds_to_try(spec: BlockSpec, profile: Profile) -> Sequence[Kind]:
    """Return the kinds of document that can hold both a block and the blocks of its `exampleWith`.

    If there is no such kind, return all of the block's kinds, so that compiling each says what is wrong.
    """
    kinds = list(spec.kinds)
    for block in spec.example_with.get("blocks", ()):
        other_spec = profile.blocks.get(block["type"])
        if other_spec:
            kinds = [kind for kind in kinds if kind in other_spec.kinds]
    return kinds or spec.kinds
