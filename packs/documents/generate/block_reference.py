"""The block reference, written from a profile: as Markdown pages, and as plain text for a terminal."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from packs.base.hints import listed
from packs.base.jsonc.edit_tree import Tree
from packs.documents.edit.pretty_print import lay_out
from packs.documents.generate.examples import example_block
from packs.engine.behaviours import BEHAVIOURS
from packs.engine.behaviours.slots import Slot
from packs.engine.param_help import describe
from packs.engine.profile import Profile
from packs.engine.specs import TIERS, BlockSpec, Param

_GENERATED = (
    "<!-- Written from the engine profile by `studio blocks --markdown FOLDER`. Edit the profile. -->"
)
_STATUS = {
    "simulated": "simulated",
    "drawn": "drawn in previews",
    "checked-only": "checked, but not modelled",
}


class Row(NamedTuple):
    name: str
    takes: str
    default: str
    help: str


class Section(NamedTuple):
    """A block, or what one of its modes adds to it."""

    title: str
    spec: BlockSpec
    facts: str
    params: list[Row]
    ports: list[Row]


def family_of(spec: BlockSpec) -> str:
    """`cam` for `cam.shake`. Blocks that fit several kinds are `shared`."""
    return "shared" if len(spec.kinds) > 2 or "." not in spec.type else spec.type.partition(".")[0]


def markdown_pages(profile: Profile) -> dict[str, str]:
    """By file name."""
    families: dict[str, list[BlockSpec]] = defaultdict(list)
    for spec in profile.blocks.values():
        families[family_of(spec)].append(spec)
    families["logic"] += profile.nodes.values()
    pages = {"README.md": _index(families, profile), "behaviours.md": list(_behaviours(profile))}
    for family, specs in sorted(families.items()):
        sections = (each for spec in sorted(specs, key=lambda spec: spec.type) for each in _sections(spec))
        pages[f"{family}.md"] = [
            f"# Blocks: {family}",
            *(part for each in sections for part in _markdown(each)),
        ]
    return {name: "\n\n".join([_GENERATED, *parts]) + "\n" for name, parts in pages.items()}


def plain_text(spec: BlockSpec) -> str:
    lines = []
    for section in _sections(spec):
        lines += ["", f"{section.title}: {section.spec.help}", section.facts]
        for row in section.params:
            lines += [f"  {row.name} ({row.default}): {row.takes}", f"      {row.help}"]
        lines += (f"  port {row.name} ({row.takes}, {row.default}): {row.help}" for row in section.ports)
        lines += [] if section.spec.modes else [_example(section.spec)]
    return "\n".join(line.rstrip() for line in lines[1:])


def _sections(spec: BlockSpec) -> Iterator[Section]:
    effect = "changes play" if spec.effect == "sim" else "changes only the look"
    count = [f"required (at least {spec.min_count})"] if spec.min_count else []
    count += [f"at most {spec.max_count} in a document"] if spec.max_count else []
    facts = [f"For: {', '.join(spec.kinds)}", effect, _STATUS[spec.status], *count, *_facts(spec, None)]
    yield Section(spec.type, spec, "; ".join(facts) + ".", list(_rows(spec.params)), _ports(spec, ()))
    for name, mode in spec.modes.items():
        own = {key: param for key, param in mode.params.items() if key not in spec.params}
        facts = ["Also takes the common parameters", *_facts(mode, spec)]
        title = f"{spec.type}, {spec.tag} {name}"
        yield Section(title, mode, "; ".join(facts) + ".", list(_rows(own)), _ports(mode, spec.ports))


def _facts(spec: BlockSpec, common: BlockSpec | None) -> Iterator[str]:
    if spec.cost and (common is None or spec.cost != common.cost):
        yield "cost " + "/".join(str(spec.cost[tier]) for tier in TIERS)
    if spec.since > (common.since if common else 1):
        yield f"since api {spec.since}"
    if relations := spec.relations[len(common.relations) if common else 0 :]:
        yield "needs " + ", ".join(f"`{' '.join(relation)}`" for relation in relations)


def _rows(params: Mapping[str, Param], prefix: str = "") -> Iterator[Row]:
    for name, param in params.items():
        default = "required" if param.required else "optional"
        if param.default is not None:
            default = json.dumps(param.default, ensure_ascii=False)
        notes = [
            "Takes a formula." if param.expr else "",
            "Look only." if param.effect == "look" else "",
            f"Since api {param.since}." if param.since > 1 else "",
        ]
        yield Row(prefix + name, describe(param), default, " ".join(filter(None, [param.help, *notes])))
        yield from _inner_rows(param, prefix + name)


def _inner_rows(param: Param, name: str) -> Iterator[Row]:
    if param.of:
        yield from _inner_rows(param.of, f"{name}[]" if param.type == "list" else f"{name}[].value")
        return
    yield from _rows(param.fields, f"{name}.")
    for case, variant in param.variants.items():
        yield from _rows(
            {key: each for key, each in variant.params.items() if key != param.tag}, f"{name}({case})."
        )


def _ports(spec: BlockSpec, common: Iterable[str]) -> list[Row]:
    return [
        Row(name, port.direction, port.signal, port.help)
        for name, port in spec.ports.items()
        if name not in common
    ]


def _example(spec: BlockSpec) -> str:
    return lay_out(Tree.holding(example_block(spec, spec.type.rpartition(".")[2])))


def _markdown(section: Section) -> Iterator[str]:
    yield f"{'###' if section.title != section.spec.type else '##'} {section.title}"
    yield section.spec.help
    yield section.facts
    if section.params:
        yield _table(
            ("Parameter", "Takes", "Default", "Meaning"), [(f"`{a}`", *rest) for a, *rest in section.params]
        )
    if section.ports:
        yield _table(
            ("Port", "Direction", "Signal", "Meaning"), [(f"`{a}`", *rest) for a, *rest in section.ports]
        )
    if not section.spec.modes:
        yield f"```json\n{_example(section.spec)}\n```"


def _index(families: Mapping[str, list[BlockSpec]], profile: Profile) -> list[str]:
    blocks = [
        (
            f"[`{spec.type}`]({family}.md#{spec.type.replace('.', '').lower()})",
            ", ".join(spec.kinds),
            spec.help,
        )
        for family, specs in sorted(families.items())
        for spec in sorted(specs, key=lambda spec: spec.type)
    ]
    inputs = [
        (
            kind,
            f"`{name}`" if "ids" not in each else f"`{name}({', '.join(['ID'] * each['ids'])})`",
            each["unit"],
            each["help"],
        )
        for kind, by_name in profile.section("inputs").items()
        for name, each in by_name.items()
    ]
    return [
        "# Block reference",
        f"The profile `{profile.name}`, api {profile.api}. `studio blocks TYPE` gives the same for one block. "
        "A cost is for the low, medium and high tier of phone.",
        _table(("Block", "For", "What it is"), blocks),
        "## Built-ins",
        "A reference writes one as `builtin:NAME`. A joint is written by its name alone.",
        _table(
            ("Group", "Names"),
            [
                (group, ", ".join(names))
                for group, names in (*sorted(profile.builtins.items()), ("joint", profile.joints))
            ],
        ),
        "## Formula inputs",
        _table(("For", "Input", "Unit", "Meaning"), inputs),
    ]


def _behaviours(profile: Profile) -> Iterator[str]:
    yield "# Behaviours"
    yield "What a profile's blocks can bind. A slot's default is a compiled value: ticks, mm, 1/65536 turn or 1/10000."
    bound = {(binding.use, spec.type) for spec, _ in profile.every_spec() for binding in spec.behaviours}
    for name, behaviour in sorted(BEHAVIOURS.items()):
        yield from (f"## {name}", behaviour.help)
        rows = [
            (
                f"`{key}`",
                _type_of(slot),
                "required" if slot.required else json.dumps(slot.default),
            )
            for key, slot in behaviour.slots.items()
        ]
        for direction, signals in (("in", behaviour.inputs), ("out", behaviour.outputs)):
            rows += ((f"`{key}`", f"signal {direction}: {signal}", "") for key, signal in signals.items())
        if rows:
            yield _table(("Slot or signal", "Type", "Default"), rows)
        yield f"Bound by: {listed(sorted(type for use, type in bound if use == name), most=8)}."


def _type_of(slot: Slot) -> str:
    if not slot.values:
        return " ".join(filter(None, (slot.type, slot.unit)))
    return f"enum: {', '.join(slot.values)}" + (", or a game's own" if slot.cosmetic else "")


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = (headings, ("---",) * len(headings), *rows)
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)
