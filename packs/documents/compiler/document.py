"""From a document's source to the compiled document, with every independent mistake in it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from packs.base.findings import Finding
from packs.base.hints import quoted
from packs.base.jsonc.reader import read_json
from packs.base.jsonc.source import BROKEN, Source
from packs.documents.compiler import scalars
from packs.documents.compiler.assets_and_deps import (
    DOCUMENT_ID,
    DOCUMENT_ID_IN_WORDS,
    AssetFile,
    compile_assets,
    compile_deps,
)
from packs.documents.compiler.blocks import check_counts, compile_block, declare, slug
from packs.documents.compiler.scope import AssetUse, Declared, Scope
from packs.engine.kinds import KINDS
from packs.engine.profile import Profile
from packs.engine.specs import Param
from packs.model.document import Block, Document, Endpoint, Wire

if TYPE_CHECKING:
    from packs.model.scenario import Scenario

FORMAT = 1
TITLE = Param(name="title", type="text", min=1, max=200, help="The name that players see, in any script.")
_REQUIRED = {"format": "1", "kind": '"map"', "id": '"my-map"', "title": '"My Map"', "blocks": "[...]"}
_OPTIONAL = ("logic", "assets", "deps", "tests", "studio", "$schema")
# The order in which `fmt` and `new` write them.
KEYS = ("$schema", "format", "kind", "id", "title", "deps", "assets", "blocks", "logic", "tests", "studio")


class Compiled(NamedTuple):
    """With any finding `document` is None, and the rest holds what could still be made out."""

    findings: Sequence[Finding]
    document: Document | None = None
    item: str | None = None
    deps: Mapping[str, str] = {}
    asset_files: Sequence[AssetFile] = ()
    asset_uses: Sequence[AssetUse] = ()
    scenarios: "tuple[Scenario, ...]" = ()
    # Whether values were copied in from shared blocks, so that the pack may be much larger than its source.
    has_copies: bool = False


def read_document(data: bytes, profile: Profile) -> Source:
    most_items = {"blocks": profile.limit("blocksPerDocument")}
    return read_json(data, most_bytes=profile.limit("sourceBytes"), most_items=most_items)


def compile_document(source: Source, profile: Profile) -> Compiled:
    """Raises Refusal only when there are too many mistakes to go on."""
    scope = Scope(profile, source.findings)
    given = _top_level(scope, source.root.value)
    if given is BROKEN:
        return Compiled(scope.findings)
    kind = _kind(scope, given["kind"], given["blocks"])
    scope.kind = None if kind is BROKEN else kind
    id = _id(scope, given["id"])
    title = scalars.text(scope, TITLE, given["title"], "/title")
    asset_files = compile_assets(scope, given.get("assets", {}))
    deps = compile_deps(scope, given.get("deps", {}))
    blocks, nodes, wires = _body(scope, given)
    scenarios: tuple[Scenario, ...] = ()
    if "tests" in given:
        from packs.documents.compiler.scenarios import compile_scenarios

        scenarios = compile_scenarios(scope, given["tests"])
    document = Document(kind=kind, id=id, title=title, blocks=blocks, nodes=nodes, wires=wires, deps=deps)
    item = None if BROKEN in (kind, id) else document.item
    sound = None if scope.findings else document
    return Compiled(
        scope.findings, sound, item, deps, asset_files, scope.asset_uses, scenarios, scope.library is not None
    )


def _top_level(scope: Scope, raw: Any) -> Any:
    if raw is BROKEN:
        return BROKEN
    if not isinstance(raw, dict) or not any(key.lower() in _REQUIRED for key in raw):
        found = "The file is JSON, but not a document"
        hint = (
            "A document is an object with format, kind, id, title and blocks. `studio new KIND ID` makes one."
        )
        return scope.report("", "not-a-document", found, hint)
    number = raw.get("format")
    if isinstance(number, int) and number > FORMAT:
        hint = f'This version of Packhouse reads format {FORMAT}. Upgrade it, or write "format": {FORMAT}.'
        return scope.report("/format", "unknown-format", f"Format {quoted(number)}", hint, str(FORMAT))
    given = scope.object(raw, "", _REQUIRED, _OPTIONAL)
    number = given["format"]
    if number is not BROKEN and (number != FORMAT or number is True):
        scope.report("/format", "unknown-format", quoted(number), f'Write "format": {FORMAT}.', str(FORMAT))
    return given


def _kind(scope: Scope, raw: Any, blocks: Any) -> Any:
    """When every block belongs in another kind, the one mistake is the kind."""
    kind = scope.one_of(raw, "/kind", tuple(KINDS))
    types = (
        {str(each.get("type")) for each in blocks if isinstance(each, dict)}
        if isinstance(blocks, list)
        else ()
    )
    fits = {spec.kinds for type in types if (spec := scope.profile.blocks.get(type))}
    others = [each for each in KINDS if all(each in kinds for kinds in fits)]
    if kind is BROKEN or len(others) != 1 or kind in others:
        return kind
    return scope.report(
        "/kind", "wrong-kind", f"This is a {kind}, with the blocks of a {others[0]}", f'Write "{others[0]}".'
    )


def _id(scope: Scope, raw: Any) -> Any:
    if not isinstance(raw, str):
        return scope.wrong_type("/id", raw, "an id in quotes", _REQUIRED["id"])
    if re.fullmatch(DOCUMENT_ID, raw):
        return raw
    return scope.report(
        "/id", "bad-id", quoted(raw), f'Write an id such as "{slug(raw)}".', DOCUMENT_ID_IN_WORDS
    )


def _body(
    scope: Scope, given: Mapping[str, Any]
) -> tuple[tuple[Block, ...], tuple[Block, ...], tuple[Wire, ...]]:
    profile, example = scope.profile, '[{"id": "...", "type": "...", "p": {...}}]'
    logic = scope.object(given.get("logic", {}), "/logic", {}, ("nodes", "wires"))
    logic = {"nodes": BROKEN} if logic is BROKEN else logic
    raw_blocks, raw_nodes = given["blocks"], logic.get("nodes", [])
    scope.every_id_is_known = isinstance(raw_blocks, list) and isinstance(raw_nodes, list)
    blocks = [
        declare(scope, raw, f"/blocks/{index}", profile.blocks)
        for index, raw in enumerate(scope.items(raw_blocks, "/blocks", example))
    ]
    nodes = [
        declare(scope, raw, f"/logic/nodes/{index}", profile.nodes)
        for index, raw in enumerate(scope.items(raw_nodes, "/logic/nodes", example))
    ]
    scope.blocks = blocks
    if isinstance(raw_blocks, list):
        check_counts(scope, blocks)
    sound_blocks, sound_nodes = _compile_each(scope, blocks), _compile_each(scope, nodes)
    if scope.formulas and len(scope.formulas) > (most := profile.limit("formulasPerDocument")):
        hint = "Replace some of them with plain values."
        scope.report(
            scope.formulas[most], "too-many", f"{len(scope.formulas)} formulas", hint, f"at most {most}"
        )
    wires = _wires(scope, logic.get("wires", []))
    if (nodes or wires) and scope.every_id_is_known:
        _check_graph(scope, sound_blocks, sound_nodes, wires)
    return tuple(sound_blocks.values()), tuple(sound_nodes.values()), tuple(wires.values())


def _compile_each(scope: Scope, declared: Sequence[Declared]) -> dict[str, Block]:
    """Those without a mistake, by path."""
    return {each.path: block for each in declared if (block := compile_block(scope, each))}


def _wires(scope: Scope, raw: Any) -> dict[int, Wire]:
    example = '["plate.pressed", "door.open"]'
    wires = {}
    for index, pair in enumerate(scope.items(raw, "/logic/wires", f"[{example}]")):
        path = f"/logic/wires/{index}"
        if not isinstance(pair, list) or len(pair) != 2:
            scope.wrong_type(path, pair, "a wire: an output, then an input", example)
            continue
        source, target = (_endpoint(scope, end, f"{path}/{side}") for side, end in enumerate(pair))
        if source is not BROKEN and target is not BROKEN:
            wires[index] = Wire(source, target)
    return wires


def _endpoint(scope: Scope, raw: Any, path: str) -> Any:
    owner, _, port = raw.rpartition(".") if isinstance(raw, str) else ("", "", "")
    if not (owner and port):
        return scope.wrong_type(path, raw, "an id and a port, joined by a dot", '"plate.pressed"')
    return Endpoint(owner, scalars.composed(port))


def _check_graph(
    scope: Scope, blocks: Mapping[str, Block], nodes: Mapping[str, Block], wires: Mapping[int, Wire]
) -> None:
    from packs.documents.compiler.defaults import part_of
    from packs.documents.compiler.logic_graph import check_graph

    block_parts, node_parts = (
        [part_of(block, path, scope.profile) for path, block in each.items() if scope.specs[block.id]]
        for each in (blocks, nodes)
    )
    broken = scope.specs.keys() - {part.id for part in (*block_parts, *node_parts)}
    for finding in check_graph(node_parts, block_parts, wires, scope.profile, broken):
        scope.add(finding if finding.path else replace(finding, path="/logic"))
