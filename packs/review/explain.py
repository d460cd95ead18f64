"""What a document does, in words."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any

from packs.animation.playback import Conditions, Playback
from packs.base.hints import counted
from packs.base.units import format_quantity
from packs.model.content import ANY_PLATFORM, BoundBlock, Content
from packs.model.document import Endpoint
from packs.model.traversal import walk
from packs.review.format_values import joined
from packs.review.sentences import Speaker

_NOUNS = {"map": "a map", "film": "a kill film", "skin": "a skin", "taunt": "a taunt"}
# The behaviours that a summary counts, and what it calls a block that has one.
_HIGHLIGHTS = {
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
    heading: str
    lines: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    item: str
    title: str
    summary: str
    sections: tuple[Section, ...]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        sections = ("\n  ".join((section.heading, *section.lines)) for section in self.sections)
        return "\n\n".join((self.summary, *sections))


def explain(content: Content) -> Explanation:
    speaker, document = Speaker(content), content.document
    play = "What changes play" if document.kind == "map" else "What is the same for every player"
    sections = {
        play: (speaker.part(part) for part in content.blocks if part.spec.effect == "sim"),
        "How it looks and sounds": (
            speaker.part(part) for part in content.blocks if part.spec.effect == "look"
        ),
        "Cause and effect": _causes(content),
        "Cues": _cues(content),
        "Logic": (line for node in content.nodes for line in (speaker.part(node), *_transitions(node))),
        "Wires": map(speaker.wire, document.wires),
        "Assets": _assets(content),
        "Pinned packs": (
            f'{item} ("{dep.document.title}") is pinned at {dep.hash[:12]}.'
            for item, dep in sorted(content.deps.items())
        ),
    }
    filled = (Section(heading, tuple(lines)) for heading, lines in sections.items())
    return Explanation(
        item=content.item,
        title=document.title,
        summary=_summary(content),
        sections=tuple(section for section in filled if section.lines),
    )


def _summary(content: Content) -> str:
    document, extent = content.document, ""
    for _, frame in content.having("frame"):
        width, height = (frame.slots[f"{axis}1"] - frame.slots[f"{axis}0"] for axis in "xy")
        extent = f", {format_quantity(width, 'length')} by {format_quantity(height, 'length')}"
    if any(content.having("running-time")):
        showing = Playback(content, Conditions())
        extent = f", {_time(showing.playing_length)} long"
        if showing.playing_length != showing.length:
            extent += f" on screen ({_time(showing.length)} of story time, in which its blocks are timed)"
    counts = Counter({"spawn": sum(len(bound.slots["points"]) for _, bound in content.having("spawn"))})
    for part in content.blocks:
        counts.update(next(([_HIGHLIGHTS[name]] for name in _HIGHLIGHTS if part.behaviour(name)), ()))
    counts.update({"wire": len(document.wires), "asset": len(content.assets)})
    has = [counted(count, noun) for noun, count in counts.items() if count]
    made_of = f"{counted(len(content.blocks), 'block')}" + (f", with {joined(has)}" if has else "")
    return f"{document.title} ({content.item}) is {_NOUNS[document.kind]}{extent}: {made_of}."


def _time(ticks: int) -> str:
    return format_quantity(ticks, "time")


def _causes(content: Content) -> Iterator[str]:
    """For each input of a block that nodes drive, the blocks' outputs that lie behind them."""
    nodes = {node.id for node in content.nodes}
    feeding: dict[str | Endpoint, list[Endpoint]] = {}
    for wire in content.document.wires:
        feeding.setdefault(wire.target.owner if wire.target.owner in nodes else wire.target, []).append(
            wire.source
        )
    for sink, sources in feeding.items():
        if isinstance(sink, str):
            continue
        through: dict[str, None] = {}
        behind = list(sources)
        for source in behind:
            if source.owner in nodes and source.owner not in through:
                through[source.owner] = None
                behind += feeding.get(source.owner, ())
        causes = dict.fromkeys(str(source) for source in behind if source.owner not in nodes)
        if causes and through:
            yield f"{sink} depends on {joined(causes)}, through {joined(reversed(through))}."
        elif through:
            yield f"{sink} is worked by {joined(reversed(through))} alone."


def _cues(content: Content) -> Iterator[str]:
    targets: dict[Endpoint, list[str]] = {}
    for wire in content.document.wires:
        targets.setdefault(wire.source, []).append(str(wire.target))
    for part, schedule in content.having("schedule"):
        for cue in sorted(schedule.slots["cues"], key=lambda cue: cue["at"]):
            does = [f"turns on for {_time(cue['for'])}" if cue.get("for") else "fires"]
            if driven := targets.get(Endpoint(part.id, cue["name"])):
                does.append(f"drives {joined(driven)}")
            if cue.get("phase") is not None:
                does.append(f"sets the phase to {cue['phase']}")
            yield f"At {_time(cue['at'])}, {part.id}.{cue['name']} {joined(does)}."


def _transitions(node: BoundBlock) -> Iterator[str]:
    machine = node.behaviour("machine")
    for way in machine.slots["transitions"] if machine else ():
        waits = [f"after {_time(way['after'])}"] if way.get("after") else []
        waits += [f"when {node.id}.{way['on']} is triggered"] if way.get("on") else []
        yield f"{node.id} goes from {way.get('from') or 'any other state'} to {way['to']} {', '.join(waits)}."


def asset_users(content: Content) -> Mapping[str, list[str]]:
    """The blocks that name each asset."""
    users: dict[str, dict[str, None]] = {name: {} for name in content.assets}
    for part in content.blocks if users else ():
        for param, value, _ in walk(part.spec.params, part.p, ""):
            if param.type == "asset":
                users[value][part.id] = None
    return {name: list(ids) for name, ids in users.items()}


def files_in_words(content: Content, name: str) -> str:
    return joined(
        f"{file.type}, {len(file.data):,} bytes" + ("" if platform == ANY_PLATFORM else f" on {platform}")
        for platform, file in sorted(content.assets[name].items())
    )


def _assets(content: Content) -> Iterator[str]:
    for name, users in sorted(asset_users(content).items()):
        yield f"{name} ({files_in_words(content, name)}) is used by {joined(users)}."
