"""List the blocks and logic nodes that documents are made of, or show one with all its parameters."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.documents.generate.block_reference import markdown_pages, plain_text
from packs.documents.generate.examples import example_block
from packs.engine.adoption import hint_to_adopt_type
from packs.engine.kinds import Kind
from packs.engine.parse import declared_params
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec
from packs.engine.type_suggestions import type_hint
from studio_cli.folder.files import write_user_file
from studio_cli.folder.workspace import open_workspace
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(
    ctx: Context,
    type: Annotated[str | None, "A type such as map.door, or a family such as cam."] = None,
    *,
    kind: Annotated[Kind | None, "Only those that fit this kind of document."] = None,
    markdown: Annotated[Path | None, "Write the whole reference to this folder, as Markdown pages."] = None,
) -> Result:
    """List the profile's block and node types, or describe the chosen ones in full."""
    profile = open_workspace(ctx, Path.cwd()).profile
    blocks = _specs_for_kind(profile.blocks.values(), kind)
    nodes = _specs_for_kind(profile.nodes.values(), kind)
    specs = blocks + nodes
    outputs = []
    if markdown:
        outputs = _write_reference(ctx, profile, markdown)
    if type is not None:
        return _describe_in_full(_find_type_or_family(type, specs, profile), profile, outputs)

    if outputs:
        lines = [f"Wrote {file}." for file in outputs]
    else:
        width = max((len(spec.type) for spec in specs), default=0)
        lines = [f"{spec.type:{width}}  {spec.help}" for spec in specs]
    data = {"blocks": list(map(_summarise, blocks)), "nodes": list(map(_summarise, nodes))}
    return Result(data=data, outputs=outputs, text="\n".join(lines))


def _specs_for_kind(specs: Iterable[BlockSpec], kind: Kind | None) -> list[BlockSpec]:
    """Return the specs that fit a kind of document, or all if no kind is given, sorted by type."""
    if kind is not None:
        specs = [spec for spec in specs if kind in spec.kinds]
    return sorted(specs, key=lambda spec: spec.type)


def _find_type_or_family(name: str, specs: Sequence[BlockSpec], profile: Profile) -> list[BlockSpec]:
    """Return the spec of this type, or else all of this family. Raise a Refusal if there is none."""
    exact_matches = [spec for spec in specs if spec.type == name]
    if exact_matches:
        return exact_matches
    prefix = name.rstrip(".*") + "."
    family = [spec for spec in specs if spec.type.startswith(prefix)]
    if family:
        return family
    hint = hint_to_adopt_type(name, profile) or type_hint(name, specs)
    raise Refusal(Finding(rule="unknown-type", found=quoted(name), hint=hint))


def _summarise(spec: BlockSpec) -> dict[str, Any]:
    """Return a type's row in the list, with an example block."""
    example_id = spec.type.split(".")[-1]
    summary: dict[str, Any] = {
        "type": spec.type,
        "kinds": list(spec.kinds),
        "help": spec.help,
        "effect": spec.effect,
        "status": spec.status,
        "since": spec.since,
        "example": example_block(spec, example_id),
    }
    if spec.example_with:
        summary["exampleWith"] = spec.example_with
    return summary


def _describe_in_full(specs: Sequence[BlockSpec], profile: Profile, outputs: Sequence[str]) -> Result:
    """Return each type as the profile declares it, with the names and formula inputs that its parameters can use."""
    declarations = {}
    for section in ("blocks", "nodes"):
        for declaration in profile.complete.get(section, ()):
            declarations[declaration["type"]] = declaration
    params = []
    for spec in specs:
        for param, _pointer in declared_params(declarations[spec.type], ""):
            params.append(param)

    names = _find_usable_names(params, profile)
    inputs = {}
    if any(param.get("expr") for param in params):
        inputs = _find_formula_inputs(specs, profile)

    paragraphs = list(map(plain_text, specs))
    for group, group_names in names.items():
        paragraphs.append(f"{group}: {', '.join(group_names)}")
    for kind, kind_inputs in inputs.items():
        paragraphs.append(f"Formula inputs in a {kind}: {', '.join(kind_inputs)}")
    blocks = [declarations[spec.type] | _summarise(spec) for spec in specs]
    data = {"blocks": blocks, "names": names, "inputs": inputs}
    return Result(data=data, outputs=outputs, text="\n\n".join(paragraphs))


def _find_usable_names(params: Iterable[Mapping[str, Any]], profile: Profile) -> dict[str, Sequence[str]]:
    """Return, by group, the built-in names and the joints that these parameters can refer to."""
    targets: set[str] = set()
    for param in params:
        targets.update(param.get("to", ()))
    names: dict[str, Sequence[str]] = {}
    for group, builtins in profile.builtins.items():
        if f"builtin:{group}" in targets:
            names[group] = [f"builtin:{name}" for name in builtins]
    if "joint" in targets:
        names["joint"] = profile.joints
    return names


def _find_formula_inputs(specs: Sequence[BlockSpec], profile: Profile) -> dict[str, Any]:
    """Return the inputs that a formula can read, for each kind of document that these types fit."""
    kinds: set[str] = set()
    for spec in specs:
        kinds.update(spec.kinds)
    return {kind: inputs for kind, inputs in profile.section("inputs").items() if kind in kinds}


def _write_reference(ctx: Context, profile: Profile, folder: Path) -> list[str]:
    """Write the block reference into a folder as Markdown pages, and return their paths."""
    pages = {ctx.fenced(folder / name): text for name, text in markdown_pages(profile).items()}
    for file, text in pages.items():
        write_user_file(file, text.encode())
    return list(map(str, pages))
