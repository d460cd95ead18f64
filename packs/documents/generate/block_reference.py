"""Writes the block reference from a profile: as Markdown pages, and as plain text for a terminal."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from packs.base.hints import listed
from packs.documents.compiler.formulas.check import input_usage
from packs.documents.generate.block_sections import Section, block_sections, example_text
from packs.engine.behaviours import BEHAVIOURS
from packs.engine.behaviours.slots import Slot
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec

_GENERATED_NOTICE = (
    "<!-- Written from the engine profile by `studio blocks --markdown FOLDER`. Edit the profile. -->"
)
# A block that fits more kinds than this goes on the page of shared blocks.
_MAX_KINDS_IN_FAMILY = 2
_MAX_BLOCKS_LISTED = 8


def markdown_pages(profile: Profile) -> dict[str, str]:
    """Return the text of each page of the reference, by file name."""
    families = _group_by_family(profile)
    paragraphs_by_file = {
        "README.md": _index_page(families, profile),
        "behaviours.md": list(_behaviours_page(profile)),
    }
    for family, specs in families.items():
        paragraphs = [f"# Blocks: {family}"]
        for spec in specs:
            for section in block_sections(spec):
                paragraphs.extend(_section_paragraphs(section))
        paragraphs_by_file[f"{family}.md"] = paragraphs
    pages = {}
    for file_name, paragraphs in paragraphs_by_file.items():
        pages[file_name] = "\n\n".join([_GENERATED_NOTICE, *paragraphs]) + "\n"
    return pages


def plain_text(spec: BlockSpec) -> str:
    """Return the reference for one block or node, as plain text."""
    lines: list[str] = []
    for section in block_sections(spec):
        if lines:
            lines.append("")
        lines.append(f"{section.title}: {section.spec.help}")
        lines.append(section.facts)
        for param in section.params:
            lines.append(f"  {param.name} ({param.default}): {param.takes}")
            lines.append(f"      {param.help}")
        for port in section.ports:
            lines.append(f"  port {port.name} ({port.direction}, {port.signal}): {port.help}")
        if not section.spec.modes:
            lines.append(example_text(section.spec))
    return "\n".join(line.rstrip() for line in lines)


def _family_of(spec: BlockSpec) -> str:
    """Return the page that a block goes on: `cam` for `cam.shake`, or `shared` if it fits many kinds."""
    if len(spec.kinds) > _MAX_KINDS_IN_FAMILY or "." not in spec.type:
        return "shared"
    return spec.type.partition(".")[0]


def _group_by_family(profile: Profile) -> dict[str, list[BlockSpec]]:
    """Return the blocks and nodes of each page. Both the pages and their blocks are in order of name."""
    families: dict[str, list[BlockSpec]] = defaultdict(list)
    for spec in profile.blocks.values():
        families[_family_of(spec)].append(spec)
    families["logic"].extend(profile.nodes.values())
    for specs in families.values():
        specs.sort(key=lambda spec: spec.type)
    return dict(sorted(families.items()))


def _section_paragraphs(section: Section) -> Iterator[str]:
    """Yield the Markdown paragraphs of a block, or of one of its modes."""
    is_mode = section.title != section.spec.type
    if is_mode:
        yield f"### {section.title}"
    else:
        yield f"## {section.title}"
    yield section.spec.help
    yield section.facts
    if section.params:
        rows = [(f"`{row.name}`", row.takes, row.default, row.help) for row in section.params]
        yield _markdown_table(("Parameter", "Takes", "Default", "Meaning"), rows)
    if section.ports:
        rows = [(f"`{row.name}`", row.direction, row.signal, row.help) for row in section.ports]
        yield _markdown_table(("Port", "Direction", "Signal", "Meaning"), rows)
    if not section.spec.modes:
        yield f"```json\n{example_text(section.spec)}\n```"


def _index_page(families: Mapping[str, list[BlockSpec]], profile: Profile) -> list[str]:
    """Return the paragraphs of the first page, which lists every block, built-in and formula input."""
    return [
        "# Block reference",
        f"The profile `{profile.name}`, api {profile.api}. `studio blocks TYPE` gives the same for one block. "
        "A cost is for the low, medium and high tier of phone.",
        _blocks_table(families),
        "## Built-ins",
        "A reference writes one as `builtin:NAME`. A joint is written by its name alone.",
        _builtins_table(profile),
        "## Formula inputs",
        _formula_inputs_table(profile),
    ]


def _blocks_table(families: Mapping[str, list[BlockSpec]]) -> str:
    """Return the table of all blocks and nodes, each with a link to its section."""
    rows = []
    for family, specs in families.items():
        for spec in specs:
            anchor = spec.type.replace(".", "").lower()
            link = f"[`{spec.type}`]({family}.md#{anchor})"
            rows.append((link, ", ".join(spec.kinds), spec.help))
    return _markdown_table(("Block", "For", "What it is"), rows)


def _builtins_table(profile: Profile) -> str:
    """Return the table of the built-in names in each group, and of the joints."""
    rows = [(group, ", ".join(names)) for group, names in sorted(profile.builtins.items())]
    rows.append(("joint", ", ".join(profile.joints)))
    return _markdown_table(("Group", "Names"), rows)


def _formula_inputs_table(profile: Profile) -> str:
    """Return the table of the inputs that formulas can read in each kind of document."""
    rows = []
    for kind, inputs in profile.section("inputs").items():
        for name, declaration in inputs.items():
            usage = input_usage(name, declaration)
            rows.append((kind, f"`{usage}`", declaration["unit"], declaration["help"]))
    return _markdown_table(("For", "Input", "Unit", "Meaning"), rows)


def _behaviours_page(profile: Profile) -> Iterator[str]:
    """Yield the paragraphs of the page that lists each behaviour's slots and signals, and who binds it."""
    yield "# Behaviours"
    yield "What a profile's blocks can bind. A slot's default is a compiled value: ticks, mm, 1/65536 turn or 1/10000."
    types_by_behaviour: dict[str, set[str]] = defaultdict(set)
    for spec, _ in profile.every_spec():
        for binding in spec.behaviours:
            types_by_behaviour[binding.use].add(spec.type)
    for name, behaviour in sorted(BEHAVIOURS.items()):
        yield f"## {name}"
        yield behaviour.help
        rows = []
        for slot_name, slot in behaviour.slots.items():
            default = "required" if slot.required else json.dumps(slot.default)
            rows.append((f"`{slot_name}`", _slot_type_in_words(slot), default))
        for direction, signals in (("in", behaviour.inputs), ("out", behaviour.outputs)):
            for signal_name, signal in signals.items():
                rows.append((f"`{signal_name}`", f"signal {direction}: {signal}", ""))
        if rows:
            yield _markdown_table(("Slot or signal", "Type", "Default"), rows)
        yield f"Bound by: {listed(sorted(types_by_behaviour[name]), most=_MAX_BLOCKS_LISTED)}."


def _slot_type_in_words(slot: Slot) -> str:
    """Return a slot's type with its unit, or the values that it allows."""
    if slot.values:
        text = f"enum: {', '.join(slot.values)}"
        if slot.cosmetic:
            text += ", or a game's own"
        return text
    if slot.unit:
        return f"{slot.type} {slot.unit}"
    return slot.type


def _markdown_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    rule = ["---"] * len(headings)
    lines = []
    for row in (headings, rule, *rows):
        cells = [cell.replace("|", r"\|") for cell in row]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)
