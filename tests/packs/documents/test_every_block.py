"""Driven by the built-in profile, so that a new block or parameter is tested without a line added here."""

import copy
import json
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from packs.base.jsonc.reader import read_json, read_json_strict
from packs.documents.compiler.document import compile_document
from packs.documents.compiler.scalars import format_stored_number
from packs.documents.generate.block_reference import markdown_pages
from packs.documents.generate.examples import example_block, example_document
from packs.documents.generate.json_schema import document_schema
from packs.engine.kinds import KINDS
from packs.engine.loading import BUILTIN_FOLDER, builtin_profile
from packs.engine.specs import bounds
from packs.packing.assemble import pack_document
from packs.packing.document_json import document_from_json

ROOT = Path(__file__).parents[3]
PROFILE = builtin_profile()
SPECS = {" ".join([spec.type, *path.split("/")[4:]]): spec for spec, path in PROFILE.every_spec()}
LEFT_OUT = object()

every_spec = pytest.mark.parametrize("spec", SPECS.values(), ids=SPECS)


@cache
def validator(kind):
    return Draft202012Validator(json.loads(json.dumps(document_schema(kind, PROFILE))))


def example(spec, p=None):
    source = copy.deepcopy(example_document(spec, spec.kinds[0], PROFILE))
    if p is not None:
        (source["logic"]["nodes"] or source["blocks"])[0]["p"] = p
    return source


def packed(source):
    """None if it has a mistake. No asset or pin is fetched."""
    compiled = compile_document(read_json(json.dumps(source).encode()), PROFILE)
    return compiled.document and pack_document(compiled.document, PROFILE, {}, {})


@pytest.mark.parametrize("kind", KINDS)
def test_the_schema_is_a_schema(kind):
    Draft202012Validator.check_schema(validator(kind).schema)


@pytest.mark.parametrize(
    "file",
    sorted([*ROOT.glob("examples/*s/*.json"), *BUILTIN_FOLDER.glob("templates/*/*.json")]),
    ids=lambda file: f"{file.parent.name}/{file.stem}",
)
def test_jsonschema_accepts_every_example_and_template(file):
    source = read_json_strict(file.read_bytes()).root.value
    validator(source["kind"]).validate(source)


@every_spec
def test_the_compiler_and_jsonschema_accept_the_example_and_reject_what_is_wrong(spec):
    accepts = validator(spec.kinds[0]).is_valid
    assert packed(example(spec)) and accepts(example(spec))
    wrong = [spec.example | {"noSuchKey": 1}]
    wrong += [spec.example | {name: [[[True]]]} for name in list(spec.params)[-1:]]
    required = [name for name, param in spec.params.items() if param.required]
    wrong += [{key: value for key, value in spec.example.items() if key != name} for name in required[-1:]]
    for p in wrong:
        assert not packed(example(spec, p)) and not accepts(example(spec, p)), p


@every_spec
def test_defaults_written_out_leave_the_hash_alone(spec):
    defaults = {name: param.default for name, param in spec.params.items() if param.default is not None}
    assert packed(example(spec, defaults | spec.example)).hash == packed(example(spec)).hash


@every_spec
def test_a_pack_reads_back_as_the_document_and_holds_no_fraction(spec):
    content = packed(example(spec))
    source = json.loads(content.pack)
    opened = document_from_json(source["document"], source["item"], source["deps"])
    assert opened == content.document
    assert "." not in "".join(map(str, numbers_in(json.loads(content.pack))))


def numbers_in(value):
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from numbers_in(each)
    elif not isinstance(value, str):
        yield value


@every_spec
def test_changing_any_parameter_changes_the_hash(spec):
    for name, choices in choices_of_fields(spec.params, spec.example, spec.tag):
        hashes = set()
        for p in choices:
            content = packed(with_things_to_name(example(spec, p), spec))
            hashes |= {content.hash} if content else set()
            if len(hashes) == 2:
                break
        assert len(hashes) == 2, name


def choices_of_fields(params, base, tag=None):
    """For each parameter at any depth: its name, and whole values that differ only in that parameter."""
    base = {name: some_value(param) for name, param in params.items() if param.required} | base
    for name, param in params.items():
        for inner, values in choices(param, base.get(name)) if name != tag else ():
            values = [*values, LEFT_OUT] if param.optional and not inner else values
            wholes = [
                {key: each for key, each in (base | {name: value}).items() if each is not LEFT_OUT}
                for value in values
            ]
            yield name + inner, wholes


def choices(param, base):
    base = base or some_value(param)
    if param.type == "record":
        yield from ((f".{name}", values) for name, values in choices_of_fields(param.fields, base))
    elif param.type == "union":
        for case, variant in param.variants.items():
            start = base if base[param.tag] == case else {param.tag: case}
            yield from (
                (f".{name}", values) for name, values in choices_of_fields(variant.params, start, param.tag)
            )
    elif param.of:
        of_last = (
            choices(param.of, base[-1]) if param.type == "list" else choices_of_fields(param.fields, base[-1])
        )
        yield from (
            (f"[]{name}", [[*start, value] for start in (base[:-1], base) for value in values])
            for name, values in of_last
        )
    else:
        yield "", [base, *simple_values(param)]


def some_value(param):
    if param.default:
        return param.default
    if param.type in ("record", "keyframes"):
        record = {name: some_value(each) for name, each in param.fields.items() if each.required}
        for left, sign, right in param.relations:
            greater = left if ">" in sign else right
            record[greater] = simple_values(param.fields[greater])[1]
        count = param.min or 1
        return record if param.type == "record" else [record | {"at": f"{n}t"} for n in range(count)]
    if param.type == "union":
        return {
            name: some_value(each)
            for name, each in next(iter(param.variants.values())).params.items()
            if each.required
        }
    return [some_value(param.of)] * (param.min or 1) if param.of else simple_values(param)[0]


def simple_values(param):
    if param.type in ("quantity", "integer", "point"):
        low, high = bounds(param)
        numbers = [each for each in (low, high, low + 1, high - 1, 0, 60) if low <= each <= high]
        numbers = (
            numbers if param.type == "integer" else [format_stored_number(param, each) for each in numbers]
        )
        return [[each, each] for each in numbers] if param.type == "point" else numbers
    if param.type == "reference":
        return [name for target in param.to for name in names_for(*target.partition(":")[::2])]
    simple = {"bool": [True, False], "colour": ["#123456", "#123457"], "asset": ["one", "two"]}
    return simple.get(param.type) or list(param.values) or [letter * (param.min or 1) for letter in "ab"]


def names_for(sort, which):
    if sort == "builtin":
        return [f"builtin:{name}" for name in PROFILE.builtins[which]]
    if sort == "item":
        return [f"{which}/one", f"{which}/two"]
    return PROFILE.joints if sort == "joint" else [f"{n}-{which.replace('.', '_')}" for n in ("one", "two")]


def with_things_to_name(source, spec):
    """The same assets, pins and blocks whatever the example says, so that they add nothing to the change."""
    source["assets"] |= {"one": "one", "two": "two"}
    source["deps"] |= {f"{kind}/{name}": "0" * 64 for kind in KINDS for name in ("one", "two")}
    any_block = "map.solid" if spec.kinds == ("map",) else "palette.set"
    for type in sorted(set(types_named(spec.params))):
        named = PROFILE.blocks[type or any_block]
        room = named.max_count and named.max_count - [block["type"] for block in source["blocks"]].count(type)
        source["blocks"] += [example_block(named, id) for id in names_for("block", type)[:room]]
        ids = {block["id"] for block in source["blocks"]}
        source["blocks"] += [
            block for block in named.example_with.get("blocks", ()) if block["id"] not in ids
        ]
        source["assets"] |= named.example_with.get("assets", {})
    return source


def types_named(params):
    for param in params.values():
        yield from (target.partition(":")[2] for target in param.to if target.startswith("block"))
        for inner in (
            param.fields,
            {"": param.of} if param.of else {},
            *(each.params for each in param.variants.values()),
        ):
            yield from types_named(inner)


def test_the_block_reference_is_current():
    on_disk = {file.name: file.read_text(encoding="utf-8") for file in (ROOT / "docs/blocks").iterdir()}
    assert on_disk == markdown_pages(PROFILE), "Run `studio blocks --markdown docs/blocks`."
