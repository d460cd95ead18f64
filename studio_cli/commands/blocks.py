"""List the blocks and logic nodes that documents are made of, or show one with all its parameters."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.documents.generate.block_reference import markdown_pages, plain_text
from packs.documents.generate.examples import example_block
from packs.engine.kinds import Kind
from packs.engine.parse import declared_params
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec
from packs.engine.type_suggestions import type_hint
from studio_cli.folder.files import write_whole
from studio_cli.folder.workspace import workspace_of
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(
    ctx: Context,
    type: Annotated[str | None, "A type such as map.door, or a family such as cam."] = None,
    *,
    kind: Annotated[Kind | None, "Only those that fit this kind of document."] = None,
    markdown: Annotated[Path | None, "Write the whole reference to this folder, as Markdown pages."] = None,
) -> Result:
    profile = workspace_of(ctx, Path.cwd()).profile
    blocks, nodes = (
        sorted((spec for spec in specs.values() if kind in (None, *spec.kinds)), key=lambda spec: spec.type)
        for specs in (profile.blocks, profile.nodes)
    )
    outputs = _write_pages(ctx, profile, markdown) if markdown else []
    if type is not None:
        return _in_full(_chosen(type, blocks + nodes), profile, outputs)
    width = max((len(spec.type) for spec in blocks + nodes), default=0)
    lines = [f"Wrote {file}." for file in outputs] or [
        f"{spec.type:{width}}  {spec.help}" for spec in blocks + nodes
    ]
    data = {"blocks": list(map(_summary, blocks)), "nodes": list(map(_summary, nodes))}
    return Result(data=data, outputs=outputs, text="\n".join(lines))


def _chosen(type: str, specs: Sequence[BlockSpec]) -> list[BlockSpec]:
    family = type.rstrip(".*") + "."
    chosen = [spec for spec in specs if spec.type == type] or [
        spec for spec in specs if spec.type.startswith(family)
    ]
    if chosen:
        return chosen
    raise Refusal(Finding(rule="unknown-type", found=quoted(type), hint=type_hint(type, specs)))


def _summary(spec: BlockSpec) -> dict[str, Any]:
    return {
        "type": spec.type,
        "kinds": list(spec.kinds),
        "help": spec.help,
        "effect": spec.effect,
        "status": spec.status,
        "since": spec.since,
        "example": example_block(spec, spec.type.rpartition(".")[2]),
        **({"exampleWith": spec.example_with} if spec.example_with else {}),
    }


def _in_full(specs: Sequence[BlockSpec], profile: Profile, outputs: Sequence[str]) -> Result:
    """Each as the profile declares it, and beside them the names that their parameters can use."""
    by_type = {each["type"]: each for key in ("blocks", "nodes") for each in profile.source.get(key, ())}
    params = [param for spec in specs for param, _ in declared_params(by_type[spec.type], "")]
    targets = {target for param in params for target in param.get("to", ())}
    names = {
        group: [f"builtin:{name}" for name in each]
        for group, each in profile.builtins.items()
        if f"builtin:{group}" in targets
    }
    names |= {"joint": profile.joints} if "joint" in targets else {}
    kinds = (
        {kind for spec in specs for kind in spec.kinds} if any(param.get("expr") for param in params) else ()
    )
    inputs = {kind: each for kind, each in profile.section("inputs").items() if kind in kinds}
    notes = [f"{group}: {', '.join(each)}" for group, each in names.items()]
    notes += (f"Formula inputs in a {kind}: {', '.join(each)}" for kind, each in inputs.items())
    return Result(
        data={
            "blocks": [by_type[spec.type] | _summary(spec) for spec in specs],
            "names": names,
            "inputs": inputs,
        },
        outputs=outputs,
        text="\n\n".join([*map(plain_text, specs), *notes]),
    )


def _write_pages(ctx: Context, profile: Profile, folder: Path) -> list[str]:
    pages = {ctx.fenced(folder / name): text for name, text in markdown_pages(profile).items()}
    for file, text in pages.items():
        write_whole(file, text.encode())
    return list(map(str, pages))
