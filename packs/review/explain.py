"""Says in words what a document does."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from packs.animation.playback import Conditions, Playback
from packs.base.hints import counted
from packs.base.plain_text import join_lines
from packs.base.units import format_quantity, format_seconds
from packs.engine.specs import Effect
from packs.engine.tables import columns_of, is_table
from packs.model.content import ANY_PLATFORM, BoundBlock, Content
from packs.model.document import Endpoint
from packs.model.tables import rows_by_key
from packs.model.traversal import walk
from packs.review.diff_rows import row_name
from packs.review.format_values import fields_in_words, join_words
from packs.review.sentences import Describer

SHORT_HASH_LENGTH = 12
# The behaviours that a summary counts, and what it calls a block that has one. The first match counts.
_NOUN_BY_BEHAVIOUR = {
    "hazard": "hazard",
    "path": "moving part",
    "spin": "moving part",
    "slide": "moving part",
    "sensor": "trigger",
    "teleport": "shortcut",
    "actor": "figure",
    "attachment": "attachment",
    "particles": "particle effect",
    "words": "text",
    "audio": "sound cue",
}


@dataclass(frozen=True, slots=True)
class Section:
    """One heading of an explanation, and the sentences under it."""

    heading: str
    lines: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    """What a document does: a summary of one sentence, and then the details in sections."""

    item: str
    title: str
    summary: str
    sections: tuple[Section, ...]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        lines = [self.summary]
        for section in self.sections:
            lines += ["", section.heading]
            lines += [f"  {line}" for line in section.lines]
        return join_lines(lines)


def explain(content: Content, *, in_full: bool = False) -> Explanation:
    """Describe a pack's blocks, logic, assets and pins. A section with nothing to say is left out.

    A long list is cut short, unless `in_full` is given.
    """
    describer = Describer(content, in_full=in_full)
    if content.kind.has_match:
        play_heading = "What changes play"
    else:
        play_heading = "What is the same for every player"
    lines_by_heading: dict[str, Iterable[str]] = {
        play_heading: _describe_blocks(content, describer, "sim"),
        "How it looks and sounds": _describe_blocks(content, describer, "look"),
        "Cause and effect": _describe_causes(content),
        "Cues": _describe_cues(content),
        "Logic": _describe_nodes(content, describer),
        "Wires": map(describer.describe_wire, content.document.wires),
        "Assets": _describe_assets(content),
        "Pinned packs": _describe_pins(content),
        "Tags for the shop": content.document.tags,
    }
    sections = []
    for heading, lines in lines_by_heading.items():
        section = Section(heading, tuple(lines))
        if section.lines:
            sections.append(section)
    return Explanation(
        item=content.item,
        title=content.document.title,
        summary=_summarise(content),
        sections=tuple(sections),
    )


def blocks_by_asset(content: Content) -> Mapping[str, list[str]]:
    """Return, for each asset, the ids of the blocks that name it."""
    block_ids: dict[str, list[str]] = {name: [] for name in content.assets}
    if not content.assets:
        return block_ids
    for block in content.blocks:
        visits = walk(block.spec.params, block.p, "")
        for name in {visit.value for visit in visits if visit.param.type == "asset"}:
            block_ids[name].append(block.id)
    return block_ids


def files_in_words(content: Content, asset_name: str) -> str:
    """Return the type and size of an asset's file, or of its file on each platform."""
    descriptions = []
    for platform, file in sorted(content.assets[asset_name].items()):
        description = f"{file.type}, {len(file.data):,} bytes"
        if file.bundled is not None:
            description += f", sent as {file.bundled.address} in a bundle of {len(file.bundled.data):,} bytes"
        if platform != ANY_PLATFORM:
            description += f" on {platform}"
        descriptions.append(description)
    return join_words(descriptions)


def _summarise(content: Content) -> str:
    """Return one sentence on the document's kind, its size or length, and what it is made of."""
    summary = f"{content.document.title} ({content.item}) is {content.kind.noun}"
    extent = _size_or_length(content)
    if extent:
        summary += f", {extent}"
    summary += f": {counted(len(content.blocks), 'block')}"
    features = []
    for noun, count in _count_features(content).items():
        if count:
            features.append(counted(count, noun))
    if features:
        summary += f", with {join_words(features)}"
    return f"{summary}."


def _size_or_length(content: Content) -> str:
    """Return in words how long a document plays, or else how large its frame is. It may have neither."""
    if any(content.having("running-time")):
        playback = Playback(content, Conditions())
        length = f"{format_seconds(playback.screen_length)} long"
        if playback.screen_length != playback.length:
            length += (
                f" on screen ({format_seconds(playback.length)} of story time, in which its blocks are timed)"
            )
        return length
    size = ""
    for _, frame in content.having("frame"):
        width = format_quantity(frame.slots["x1"] - frame.slots["x0"], "length")
        height = format_quantity(frame.slots["y1"] - frame.slots["y0"], "length")
        size = f"{width} by {height}"
    return size


def _count_features(content: Content) -> Counter[str]:
    """Count what a summary mentions, by its noun: spawns, notable blocks, wires and assets."""
    counts: Counter[str] = Counter()
    for _, spawn in content.having("spawn"):
        counts["spawn"] += len(spawn.slots["points"])
    for block in content.blocks:
        for behaviour_name, noun in _NOUN_BY_BEHAVIOUR.items():
            if block.behaviour(behaviour_name):
                counts[noun] += 1
                break
    counts["wire"] = len(content.document.wires)
    counts["asset"] = len(content.assets)
    return counts


def _describe_blocks(content: Content, describer: Describer, effect: Effect) -> Iterator[str]:
    """Yield a sentence for each block that has this effect, and for the rows of a table."""
    for block in content.blocks:
        if block.spec.effect != effect:
            continue
        if is_table(block.spec):
            yield from _describe_table(block, describer.max_items)
        else:
            yield describer.describe_block(block)


def _describe_table(table: BoundBlock, max_items: int) -> Iterator[str]:
    """Yield a sentence for a table, and one for each of its first `max_items` rows."""
    rows = list(rows_by_key(table).items())
    yield f"{table.id} ({table.spec.type}) has {counted(len(rows), 'row')}. {table.spec.help}"
    for key, row in rows[:max_items]:
        yield f"{row_name(table, key)}: {fields_in_words(columns_of(table.spec), row, max_items=max_items)}."
    if len(rows) > max_items:
        yield f"{table.id} has {counted(len(rows) - max_items, 'more row')}."


def _describe_causes(content: Content) -> Iterator[str]:
    """Yield a sentence for each block input that nodes drive, naming the block outputs behind those nodes."""
    sources_by_node: dict[str, list[Endpoint]] = {node.id: [] for node in content.nodes}
    sources_by_block_input: dict[Endpoint, list[Endpoint]] = defaultdict(list)
    for wire in content.document.wires:
        if wire.target.owner in sources_by_node:
            sources_by_node[wire.target.owner].append(wire.source)
        else:
            sources_by_block_input[wire.target].append(wire.source)
    for block_input, sources in sources_by_block_input.items():
        causes, node_ids = _trace_back(sources, sources_by_node)
        if not node_ids:
            continue
        nodes = join_words(reversed(node_ids))
        if causes:
            yield f"{block_input} depends on {join_words(causes)}, through {nodes}."
        else:
            yield f"{block_input} is worked by {nodes} alone."


def _trace_back(
    sources: Sequence[Endpoint], sources_by_node: Mapping[str, Sequence[Endpoint]]
) -> tuple[list[str], list[str]]:
    """Follow wires backwards through nodes. Return the block outputs and the nodes that are met, nearest first."""
    block_outputs: list[str] = []
    node_ids: list[str] = []
    pending = deque(sources)
    while pending:
        source = pending.popleft()
        if source.owner not in sources_by_node:
            block_outputs.append(str(source))
        elif source.owner not in node_ids:
            node_ids.append(source.owner)
            pending.extend(sources_by_node[source.owner])
    return list(dict.fromkeys(block_outputs)), node_ids


def _describe_cues(content: Content) -> Iterator[str]:
    """Yield a sentence for each cue of each timeline, in order of time."""
    targets_by_source: dict[Endpoint, list[str]] = defaultdict(list)
    for wire in content.document.wires:
        targets_by_source[wire.source].append(str(wire.target))
    for block, schedule in content.having("schedule"):
        for cue in sorted(schedule.slots["cues"], key=lambda cue: cue["at"]):
            if cue.get("for"):
                actions = [f"turns on for {format_seconds(cue['for'])}"]
            else:
                actions = ["fires"]
            targets = targets_by_source.get(Endpoint(block.id, cue["name"]))
            if targets:
                actions.append(f"drives {join_words(targets)}")
            if cue.get("phase") is not None:
                actions.append(f"sets the phase to {cue['phase']}")
            yield f"At {format_seconds(cue['at'])}, {block.id}.{cue['name']} {join_words(actions)}."


def _describe_nodes(content: Content, describer: Describer) -> Iterator[str]:
    """Yield a sentence for each node, and one for each transition of a state machine."""
    for node in content.nodes:
        yield describer.describe_block(node)
        machine = node.behaviour("machine")
        if machine is not None:
            for transition in machine.slots["transitions"]:
                yield _describe_transition(node, transition)


def _describe_transition(node: BoundBlock, transition: Mapping[str, Any]) -> str:
    """Say from which state to which a transition goes, and what it waits for."""
    conditions = []
    if transition.get("after"):
        conditions.append(f"after {format_seconds(transition['after'])}")
    if transition.get("on"):
        conditions.append(f"when {node.id}.{transition['on']} is triggered")
    origin = transition.get("from") or "any other state"
    return f"{node.id} goes from {origin} to {transition['to']} {', '.join(conditions)}."


def _describe_assets(content: Content) -> Iterator[str]:
    """Yield a sentence for each asset, with its files and the blocks that use it."""
    for name, block_ids in sorted(blocks_by_asset(content).items()):
        yield f"{name} ({files_in_words(content, name)}) is used by {join_words(block_ids)}."


def _describe_pins(content: Content) -> Iterator[str]:
    """Yield a sentence for each pinned pack, with its title and hash."""
    for item, dep in sorted(content.deps.items()):
        yield f'{item} ("{dep.document.title}") is pinned at {dep.hash[:SHORT_HASH_LENGTH]}.'
