"""Compiles a whole document, and finds every independent mistake in it.

Scenarios, shared blocks and the logic graph are imported only by a document that has them, so that
`validate` starts quickly.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.base.jsonc.reader import read_json
from packs.base.jsonc.source import BROKEN, Source
from packs.documents.compiler.assets_and_deps import (
    DOCUMENT_ID_IN_WORDS,
    AssetFile,
    compile_assets,
    compile_deps,
)
from packs.documents.compiler.blocks import check_block_counts, compile_block, declare_block, slug
from packs.documents.compiler.scalars import compile_text, composed
from packs.documents.compiler.scope import AssetUse, DeclaredBlock, Scope, SharedValues
from packs.documents.compiler.tags import compile_tags
from packs.engine.kinds import KINDS, Kind
from packs.engine.parse import Specs
from packs.engine.profile import Profile
from packs.engine.specs import Param
from packs.model.content import BoundBlock
from packs.model.document import Block, Document, Endpoint, Wire
from packs.model.texts import MAX_TITLE_CHARACTERS
from packs.names import DOCUMENT_ID_PATTERN

if TYPE_CHECKING:
    from packs.model.scenario import Scenario

FORMAT = 1
TITLE = Param(
    name="title",
    type="text",
    min=1,
    max=MAX_TITLE_CHARACTERS,
    help="The name that players see, in any script.",
)
# The order in which `fmt` and `new` write a document's keys, and the keys of its `logic`.
DOCUMENT_KEYS = (
    "$schema",
    "format",
    "kind",
    "id",
    "title",
    "tags",
    "deps",
    "assets",
    "blocks",
    "logic",
    "tests",
    "studio",
)
LOGIC_KEYS = ("nodes", "wires")
# Each required key, with an example of its value.
_REQUIRED_KEYS = {"format": "1", "kind": '"map"', "id": '"my-map"', "title": '"My Map"', "blocks": "[...]"}
_OPTIONAL_KEYS = ("logic", "assets", "deps", "tags", "tests", "studio", "$schema")


class Compiled(NamedTuple):
    """The result of compiling a document.

    If there is any finding, `document` is None and the other fields hold what could still be understood.
    """

    findings: Sequence[Finding]
    document: Document | None = None
    item: str | None = None
    deps: Mapping[str, str] = {}
    asset_files: Sequence[AssetFile] = ()
    asset_uses: Sequence[AssetUse] = ()
    scenarios: "tuple[Scenario, ...]" = ()
    # Whether values were copied in from shared blocks. If so, the pack may be much larger than its source.
    has_copies: bool = False


class _Body(NamedTuple):
    """The blocks, nodes and wires that have no mistake. Blocks and nodes are keyed by path, wires by index."""

    blocks: dict[str, Block]
    nodes: dict[str, Block]
    wires: dict[int, Wire]


def read_document(data: bytes, profile: Profile) -> Source:
    """Parse a document's bytes as JSON, within the profile's limits on its size and its number of blocks."""
    max_items = {"blocks": profile.limit("blocksPerDocument")}
    return read_json(data, most_bytes=profile.limit("sourceBytes"), most_items=max_items)


def compile_document(source: Source, profile: Profile) -> Compiled:
    """Compile a document and return it with its findings.

    Raise Refusal only when there are too many mistakes to go on.
    """
    try:
        compiled = _compile(source, profile)
    except Refusal as refusal:
        raise Refusal(*_with_adoption_hints(refusal.findings, source, profile)) from None
    if not compiled.findings:
        return compiled
    return compiled._replace(findings=_with_adoption_hints(compiled.findings, source, profile))


def _with_adoption_hints(findings: Sequence[Finding], source: Source, profile: Profile) -> list[Finding]:
    """Return the findings. Each that adopting a later release would mend gets the hint that says how."""
    from packs.engine.adoption import further_adoptions  # Only a mistake pays for the import.

    hints: dict[Finding, str] = {}
    for adopting, hint in further_adoptions(profile):
        try:
            remaining = _compile(source, adopting).findings
        except Refusal:
            continue
        remaining_mistakes = {(finding.rule, finding.path) for finding in remaining}
        for finding in findings:
            if finding.path and (finding.rule, finding.path) not in remaining_mistakes:
                hints.setdefault(finding, hint)
    return [replace(finding, hint=hints.get(finding, finding.hint)) for finding in findings]


def _compile(source: Source, profile: Profile) -> Compiled:
    scope = Scope(profile, source.findings)
    scope.collect_shared_values = _collect_shared_values
    given = _check_top_level(scope, source.root.value)
    if given is BROKEN:
        return Compiled(scope.findings)

    kind = _check_kind(scope, given["kind"], given["blocks"])
    if kind is not BROKEN:
        scope.kind = kind
    document_id = _check_id(scope, given["id"])
    title = compile_text(scope, TITLE, given["title"], "/title")
    tags = compile_tags(scope, given.get("tags", []))
    asset_files = compile_assets(scope, given.get("assets", {}))
    deps = compile_deps(scope, given.get("deps", {}))
    body = _compile_body(scope, given)
    scenarios: tuple[Scenario, ...] = ()
    if "tests" in given:
        from packs.documents.compiler.scenarios import compile_scenarios

        scenarios = compile_scenarios(scope, given["tests"])

    document = Document(
        kind=kind,
        id=document_id,
        title=title,
        blocks=tuple(body.blocks.values()),
        nodes=tuple(body.nodes.values()),
        wires=tuple(body.wires.values()),
        deps=deps,
        tags=tags,
    )
    item = None
    if kind is not BROKEN and document_id is not BROKEN:
        item = document.item
    return Compiled(
        findings=scope.findings,
        document=None if scope.findings else document,
        item=item,
        deps=deps,
        asset_files=asset_files,
        asset_uses=scope.asset_uses,
        scenarios=scenarios,
        has_copies=scope.shared_values is not None,
    )


def _collect_shared_values(scope: Scope) -> SharedValues:
    """Import the code for shared blocks, and return the values that they offer."""
    from packs.documents.compiler.shared_blocks import collect_shared_values

    return collect_shared_values(scope)


def _check_top_level(scope: Scope, raw: Any) -> Any:
    """Check the document's own keys and its format. Return those keys, or BROKEN if it cannot be read."""
    if raw is BROKEN:
        return BROKEN
    if not isinstance(raw, dict) or not any(key.lower() in _REQUIRED_KEYS for key in raw):
        found = "The file is JSON, but not a document"
        hint = (
            "A document is an object with format, kind, id, title and blocks. `studio new KIND ID` makes one."
        )
        return scope.report("", "not-a-document", found, hint)
    version = raw.get("format")
    if isinstance(version, int) and version > FORMAT:
        hint = f'This version of Packhouse reads format {FORMAT}. Upgrade it, or write "format": {FORMAT}.'
        return scope.report("/format", "unknown-format", f"Format {quoted(version)}", hint, str(FORMAT))
    given = scope.check_object(raw, "", _REQUIRED_KEYS, _OPTIONAL_KEYS)
    check_format(scope, given["format"], FORMAT)
    return given


def check_format(scope: Scope, raw: Any, expected: int) -> None:
    """Report a `format` key whose value is not the expected number."""
    if raw is BROKEN:
        return
    # In Python, True equals 1.
    if raw != expected or raw is True:
        scope.report("/format", "unknown-format", quoted(raw), f'Write "format": {expected}.', str(expected))


def _check_kind(scope: Scope, raw: Any, raw_blocks: Any) -> Any:
    """Return the document's kind, or BROKEN.

    When all the blocks belong in one other kind, the kind is reported as the mistake, and the blocks are not.
    """
    kind = scope.check_choice(raw, "/kind", tuple(KINDS))
    if kind is BROKEN:
        return BROKEN
    possible_kinds = _kinds_that_allow(raw_blocks, scope.profile)
    if len(possible_kinds) != 1 or kind in possible_kinds:
        return kind
    right_kind = possible_kinds.pop()
    found = f"This is a {kind}, with the blocks of a {right_kind}"
    return scope.report("/kind", "wrong-kind", found, f'Write "{right_kind}".')


def _kinds_that_allow(raw_blocks: Any, profile: Profile) -> set[Kind]:
    """Return the kinds that may hold all of these blocks. Blocks of unknown type are ignored."""
    kinds = set(KINDS)
    if not isinstance(raw_blocks, list):
        return kinds
    block_types = {str(block.get("type")) for block in raw_blocks if isinstance(block, dict)}
    for block_type in block_types:
        spec = profile.blocks.get(block_type)
        if spec:
            kinds.intersection_update(spec.kinds)
    return kinds


def _check_id(scope: Scope, raw: Any) -> Any:
    """Return the document's id, or BROKEN."""
    if not isinstance(raw, str):
        return scope.report_wrong_type("/id", raw, "an id in quotes", _REQUIRED_KEYS["id"])
    if re.fullmatch(DOCUMENT_ID_PATTERN, raw):
        return raw
    hint = f'Write an id such as "{slug(raw)}".'
    return scope.report("/id", "bad-id", quoted(raw), hint, DOCUMENT_ID_IN_WORDS)


def _compile_body(scope: Scope, given: Mapping[str, Any]) -> _Body:
    """Compile the document's blocks, nodes and wires, and check the logic graph that they form."""
    logic = scope.check_object(given.get("logic", {}), "/logic", {}, LOGIC_KEYS)
    if logic is BROKEN:
        logic = {"nodes": BROKEN}
    raw_blocks = given["blocks"]
    raw_nodes = logic.get("nodes", [])
    scope.every_id_is_known = isinstance(raw_blocks, list) and isinstance(raw_nodes, list)

    declared_blocks = _declare_all(scope, raw_blocks, "/blocks", scope.profile.blocks)
    declared_nodes = _declare_all(scope, raw_nodes, "/logic/nodes", scope.profile.nodes)
    scope.blocks = declared_blocks
    if isinstance(raw_blocks, list):
        check_block_counts(scope, declared_blocks)

    blocks = _compile_all(scope, declared_blocks)
    nodes = _compile_all(scope, declared_nodes)
    _check_formula_count(scope)
    wires = _compile_wires(scope, logic.get("wires", []))
    body = _Body(blocks, nodes, wires)
    if (declared_nodes or wires) and scope.every_id_is_known:
        _check_logic_graph(scope, body)
    return body


def _declare_all(scope: Scope, raw: Any, path: str, specs: Specs) -> list[DeclaredBlock]:
    """Declare each block or node in a list."""
    items = scope.check_list(raw, path, '[{"id": "...", "type": "...", "p": {...}}]')
    return [declare_block(scope, item, f"{path}/{index}", specs) for index, item in enumerate(items)]


def _compile_all(scope: Scope, declared_blocks: Sequence[DeclaredBlock]) -> dict[str, Block]:
    """Compile each block or node, and return those that have no mistake, by path."""
    blocks = {}
    for declared in declared_blocks:
        block = compile_block(scope, declared)
        if block is not None:
            blocks[declared.path] = block
    return blocks


def _check_formula_count(scope: Scope) -> None:
    """Report the first formula that is over the document's limit."""
    count = len(scope.formula_paths)
    if count == 0:
        return
    limit = scope.profile.limit("formulasPerDocument")
    if count > limit:
        hint = "Replace some of them with plain values."
        scope.report(scope.formula_paths[limit], "too-many", f"{count} formulas", hint, f"at most {limit}")


def _compile_wires(scope: Scope, raw: Any) -> dict[int, Wire]:
    """Return the wires that are well formed, by their index in the source."""
    example = '["plate.pressed", "door.open"]'
    wires = {}
    for index, ends in enumerate(scope.check_list(raw, "/logic/wires", f"[{example}]")):
        path = f"/logic/wires/{index}"
        if not isinstance(ends, list) or len(ends) != 2:
            scope.report_wrong_type(path, ends, "a wire: an output, then an input", example)
            continue
        source = _compile_endpoint(scope, ends[0], f"{path}/0")
        target = _compile_endpoint(scope, ends[1], f"{path}/1")
        if source is not BROKEN and target is not BROKEN:
            wires[index] = Wire(source, target)
    return wires


def _compile_endpoint(scope: Scope, raw: Any, path: str) -> Any:
    """Return the end of a wire that `id.port` names, or BROKEN."""
    if isinstance(raw, str):
        owner, _, port = raw.rpartition(".")
        if owner and port:
            return Endpoint(owner, composed(port))
    return scope.report_wrong_type(path, raw, "an id and a port, joined by a dot", '"plate.pressed"')


def _check_logic_graph(scope: Scope, body: _Body) -> None:
    """Report the mistakes in how blocks and nodes are wired together."""
    from packs.documents.compiler.logic_graph import check_graph

    blocks = _bind_all(scope, body.blocks)
    nodes = _bind_all(scope, body.nodes)
    valid_ids = {block.id for block in (*blocks, *nodes)}
    broken_ids = scope.specs.keys() - valid_ids
    for finding in check_graph(nodes, blocks, body.wires, scope.profile, broken_ids):
        scope.add(replace(finding, path=finding.path or "/logic"))


def _bind_all(scope: Scope, blocks_by_path: Mapping[str, Block]) -> list[BoundBlock]:
    """Fill in each block's defaults and bind its behaviours. Leave out a block whose id is used twice."""
    from packs.documents.compiler.defaults import bind_block

    bound_blocks = []
    for path, block in blocks_by_path.items():
        if scope.specs[block.id] is not None:
            bound_blocks.append(bind_block(block, path, scope.profile))
    return bound_blocks
