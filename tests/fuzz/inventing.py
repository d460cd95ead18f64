"""Makes a strange but valid document: a shipped one, changed step by step, less the steps that break it."""

import copy
import json
import re
from collections.abc import Callable, Sequence
from functools import cache
from random import Random
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.reader import read_json, read_json_strict
from packs.base.units import parse_quantity
from packs.documents.compiler.document import compile_document
from packs.documents.compiler.scalars import format_stored_number
from packs.documents.generate.examples import example_block
from packs.engine.kinds import KINDS, Kind
from packs.engine.specs import BlockSpec
from tests.fuzz.extremes import Extremes
from tests.fuzz.target import shipped_documents
from tests.fuzz.workshop import ASSETS, PROFILE, template

Json = dict[str, Any]


def invent_document(random: Random) -> bytes:
    kind = random.choice(("map", "film", *KINDS))
    # Mostly the smallest, which are the quickest to gate.
    shipped = _shipped(kind)
    document = copy.deepcopy(random.choice(shipped) if random.random() < 0.2 else shipped[0])
    for step in _steps(random):
        changed = copy.deepcopy(document)
        step(changed, random)
        try:
            document = _valid(changed, document)
        except Exception:
            # The target will meet it again, and report it.
            return json.dumps(changed).encode()
    return json.dumps(_with_files(document)).encode()


def _steps(random: Random) -> list[Callable[[Json, Random], None]]:
    """Many blocks at once, since a run costs about the same however many there are."""
    count = random.randint(3, 14)
    others = random.choices((_set_values, _close_gap, _add_wire, _drop_block), (10, 3, 6, 1), k=count)
    return [*[_add_block, _set_newest] * count, *others]


def _valid(changed: Json, before: Json) -> Json:
    """The changed document, less the parameters that have mistakes. Failing that, the one from before."""
    if not (findings := _mistakes(changed)):
        return changed
    earlier = {block["id"]: block.get("p", {}) for block in _blocks(before)}
    for finding in findings:
        blamed = re.match(r"/(blocks|logic/nodes)/(\d+)/p/(\w+)", finding.path or "")
        if not blamed:
            return before
        block = (changed["blocks"] if blamed[1] == "blocks" else changed["logic"]["nodes"])[int(blamed[2])]
        block["p"].pop(name := blamed[3], None)
        if name in earlier.get(block["id"], ()):
            block["p"][name] = earlier[block["id"]][name]
    return before if _mistakes(changed) else changed


def _mistakes(document: Json) -> Sequence[Finding]:
    try:
        return compile_document(read_json(json.dumps(document).encode()), PROFILE).findings
    except Refusal as refusal:
        return refusal.findings


@cache
def _shipped(kind: Kind) -> list[Json]:
    documents = (read_json_strict(data).root.value for data in sorted(shipped_documents(), key=len))
    files = {
        "assets": {name: name for name in ASSETS},
        "deps": {template(each).item: template(each).hash for each in KINDS},
    }
    return [
        {**each, **files, "id": "strange", "logic": {"nodes": [], "wires": [], **each.get("logic", {})}}
        for each in documents
        if each["kind"] == kind and not each.keys() & files.keys()
    ]


def _with_files(document: Json) -> Json:
    """Without the assets and pins that nothing names, which would be decoded and opened for nothing."""
    text = json.dumps(document["blocks"])
    return document | {
        key: {name: value for name, value in document[key].items() if f'"{name}"' in text}
        for key in ("assets", "deps")
    }


def _add_block(document: Json, random: Random) -> None:
    spec = random.choice([spec for spec, _ in PROFILE.every_spec() if document["kind"] in spec.kinds])
    ids = {block["id"] for block in _blocks(document)}
    beside = [each for each in spec.example_with.get("blocks", ()) if each["id"] not in ids]
    document["blocks"] += copy.deepcopy(beside)
    block = copy.deepcopy(example_block(spec, f"b{len(ids) + len(beside)}"))
    extremes = Extremes(random, document)
    for name, param in spec.params.items():
        if name in block["p"] and (
            param.type == "asset" or any(each.startswith("item:") for each in param.to)
        ):
            block["p"][name] = extremes.value(param)
    (document["logic"]["nodes"] if spec.type in PROFILE.nodes else document["blocks"]).append(block)


def _set_newest(document: Json, random: Random) -> None:
    blocks = _blocks(document)
    for block in blocks:
        if block["id"] == f"b{len(blocks) - 1}":
            _change(block, document, random, random.choice((0.3, 0.6, 0.9)))


def _set_values(document: Json, random: Random) -> None:
    _change(random.choice(_blocks(document)), document, random, 0.3)


def _change(block: Json, document: Json, random: Random, share: float) -> None:
    spec, extremes = _spec(block), Extremes(random, document)
    chosen = [each for each in spec.params.values() if each.name != spec.tag and random.random() < share]
    block["p"] = block.get("p", {}) | {param.name: extremes.named(param) for param in chosen}


def _close_gap(document: Json, random: Random) -> None:
    """Makes a size or a span as small as its relation allows."""
    block = random.choice([each for each in _blocks(document) if "p" in each])
    spec = _spec(block)
    for name, sign, other in spec.relations:
        param, bound = spec.params[name], block["p"].get(other, spec.params[other].default)
        if param.type == "quantity" and isinstance(bound, str) and random.random() < 0.7:
            gap = {">": 1, "<": -1, "!=": 1}.get(sign, 0)
            block["p"][name] = format_stored_number(param, parse_quantity(bound, param.unit or "plain") + gap)


def _add_wire(document: Json, random: Random) -> None:
    ports = [
        (f"{each['id']}.{port.name}", port)
        for each in _blocks(document)
        for port in _spec(each).ports.values()
    ]
    wires = [
        [source, target]
        for source, out in ports
        for target, into in ports
        if (out.direction, into.direction, out.signal) == ("out", "in", into.signal)
    ]
    document["logic"]["wires"] += random.sample(wires, min(len(wires), 1))


def _drop_block(document: Json, random: Random) -> None:
    if len(document["blocks"]) > 1:
        document["blocks"].remove(random.choice(document["blocks"]))


def _blocks(document: Json) -> list[Json]:
    return [*document["blocks"], *document["logic"]["nodes"]]


def _spec(block: Json) -> BlockSpec:
    spec = PROFILE.blocks.get(block["type"]) or PROFILE.nodes[block["type"]]
    return spec.modes[block.get("p", {}).get(spec.tag, spec.params[spec.tag].default)] if spec.tag else spec
