"""A game's own profile: reading its folder, and checking all of it, down to its defaults and examples."""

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
from packs.engine.loading import Clash, merge_into, over_builtin, profile_files, profile_from_json
from packs.engine.parse import declared_params, param_from_json
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec


def check_profile(merged: Mapping[str, Any]) -> list[Finding]:
    """Every mistake in a whole profile. Each stage runs only on what the one before has passed."""
    if isinstance(merged, dict) and "extends" in merged:
        hint = "Give the whole profile, as `studio profile check FOLDER --out FILE` writes it."
        return [
            Finding(rule="bad-profile", path="/extends", found="This is only part of a profile", hint=hint)
        ]
    return check_shape(merged) or _check_meaning(merged)


def load_profile(folder: Path) -> Profile:
    """A folder of files, or one file. Raises Refusal with findings that name the file and the line."""
    sources = _read_files(folder)
    own: dict[str, Any] = {}
    for file, source in sources.items():
        try:
            merge_into(own, {key: value for key, value in source.root.value.items() if key != "$schema"})
        except Clash as clash:
            found = "Another file of the profile gives this a different value"
            hint = "Set it in one file only."
            finding = Finding(rule="bad-profile", path=pointer(*clash.args), found=found, hint=hint)
            raise Refusal(replace(source.locate(finding), file=str(file))) from None
    merged = over_builtin(own) if "extends" in own else own
    if findings := _check_meaning(merged):
        raise Refusal(*(_locate(finding, sources, folder) for finding in findings))
    return profile_from_json(json.loads(json.dumps(merged)))


def _read_files(folder: Path) -> dict[Path, Source]:
    files = [folder] if folder.is_file() else profile_files(folder)
    if not files:
        hint = "Name a folder of JSON files. `studio profile pull` fetches the registry's."
        raise Refusal(
            Finding(rule="bad-profile", file=str(folder), found=f"{folder} holds no profile", hint=hint)
        )
    sources: dict[Path, Source] = {}
    findings: list[Finding] = []
    for file in files:
        try:
            with file.open("rb") as opened:
                sources[file] = read_json_strict(opened.read(MAX_BYTES + 1))
            mistakes = list(map(sources[file].locate, check_shape(sources[file].root.value)))
        except Refusal as refusal:
            mistakes = list(refusal.findings)
        findings += (replace(each, file=str(file)) for each in mistakes)
    if findings:
        raise Refusal(*findings)
    return sources


def _locate(finding: Finding, sources: Mapping[Path, Source], folder: Path) -> Finding:
    """From a path in the merged profile to its file. Lists were joined in order, the profile's own first."""
    key, *steps = steps_of(finding.path or "") or [""]
    index = int(steps[0]) if key in ("blocks", "nodes") and steps else None
    for file, source in sources.items():
        path = finding.path or ""
        if index is not None:
            count = len(source.root.value.get(key, ()))
            path, index = pointer(key, index, *steps[1:]), index - count
        if source.find(path) if index is None else index < 0:
            return replace(source.locate(replace(finding, path=path)), file=str(file))
    return replace(finding, file=str(folder))


def _check_meaning(merged: Mapping[str, Any]) -> list[Finding]:
    if findings := check_declarations(merged):
        return findings
    profile = profile_from_json(merged)
    return list(_check_defaults(profile)) or list(dict.fromkeys(_check_examples(profile)))


def _check_defaults(profile: Profile) -> Iterator[Finding]:
    for key, specs in (("blocks", profile.blocks), ("nodes", profile.nodes)):
        for index, block in enumerate(profile.source.get(key, ())):
            spec, at = specs[block["type"]], f"/{key}/{index}"
            # Inner parameters first, because compiling a record compares its fields with their defaults.
            for declared, path in reversed(list(declared_params(block, at))):
                if "default" not in declared:
                    continue
                is_tag = spec.tag and declared.get("name") == spec.tag and path.count("/") == 4
                param = spec.params[declared["name"]] if is_tag else param_from_json(declared)
                scope = Scope(profile)
                scope.assets, scope.deps, scope.every_id_is_known = (), (), True
                compile_value(scope, replace(param, expr=False), param.default, f"{path}/default", "sim")
                if scope.findings:
                    yield from scope.findings
                    break


def _check_examples(profile: Profile) -> Iterator[Finding]:
    for spec, path in profile.every_spec():
        yield from _check_example(spec, path, profile)
    for key, specs in (("blocks", profile.blocks), ("nodes", profile.nodes)):
        for index, spec in enumerate(specs.values()):
            if spec.modes:
                yield from _check_example(spec, f"/{key}/{index}", profile)


def _check_example(spec: BlockSpec, path: str, profile: Profile) -> Iterator[Finding]:
    own = "/logic/nodes/0/p" if spec.type in profile.nodes else "/blocks/0/p"
    required = {each.type for kind in spec.kinds for each in profile.blocks.required_in(kind)}
    for kind in _kinds_of_example(spec, profile):
        document = example_document(spec, kind, profile)
        for finding in compile_document(read_json(json.dumps(document).encode()), profile).findings:
            at = finding.path or ""
            steps = steps_of(at)
            if at.startswith(own):
                yield replace(finding, path=f"{path}/example{at.removeprefix(own)}", found=_of(spec, finding))
            # The example of a required block is judged once, as its own.
            elif not (
                steps[:1] == ["blocks"]
                and steps[1:]
                and document["blocks"][int(steps[1])]["type"] in required
            ):
                yield replace(finding, path=f"{path}/exampleWith", found=_of(spec, finding))


def _kinds_of_example(spec: BlockSpec, profile: Profile) -> Sequence[Kind]:
    """Those in which the blocks beside it may stand too. If there is none, every kind will say why."""
    beside = [profile.blocks.get(block["type"]) for block in spec.example_with.get("blocks", ())]
    return [kind for kind in spec.kinds if all(kind in each.kinds for each in beside if each)] or spec.kinds


def _of(spec: BlockSpec, finding: Finding) -> str:
    return f"In the example of {spec.type}: {finding.found}"
