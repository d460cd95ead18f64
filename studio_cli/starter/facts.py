"""What the playbooks say about the profile: its numbers in words, and which templates work under it."""

from collections.abc import Sequence
from pathlib import Path

from packs.analysis.navigation.jumps import estimate_jump_length
from packs.base.findings import Refusal
from packs.base.jsonc.reader import read_json
from packs.base.units import format_quantity
from packs.engine.kinds import KINDS, Kind
from packs.engine.profile import Profile
from packs.engine.templates import find_templates
from packs.gate.run import run_gate
from packs.runtime.fighters.fighter import FighterSpec
from studio_cli.folder.workspace import Workspace

# The share of a full jump that a player makes without care.
_EASY_JUMP_PERCENT = 80
_ROUNDING_MILLIMETRES = 100


def playbook_facts(workspace: Workspace, kinds: Sequence[Kind]) -> dict[str, str]:
    """Return the text for each placeholder in the playbooks of these kinds, by the placeholder's name."""
    profile = workspace.profile
    facts = {"profile": profile.name, **_fighter_facts(FighterSpec.of(profile)), **_limit_facts(profile)}
    facts["playbooks"] = ", ".join(f"[{kind}](playbooks/{kind}.md)" for kind in kinds)
    facts["folders"] = ", ".join(f"`{KINDS[kind].folder}/`" for kind in kinds)
    example = KINDS[kinds[0]]
    facts["kind"] = example.name
    facts["file"] = f"{example.folder}/first-try.json"
    for kind in kinds:
        facts[f"{kind}_templates"] = _template_rows(workspace, kind)
    return facts


def _fighter_facts(fighter: FighterSpec) -> dict[str, str]:
    """Return the placeholders for a fighter's size, movement and health."""
    jump_length = estimate_jump_length(fighter, fighter.jump_height)
    return {
        "width": _format_length(2 * fighter.half_width),
        "height": _format_length(fighter.height),
        "step": _format_length(fighter.step),
        "slope": _format_percent(fighter.steepest_slope),
        "run": format_quantity(fighter.run_speed, "length/s"),
        "jump": _format_length(fighter.jump_height),
        "easy_jump": _format_rounded_length(fighter.jump_height * _EASY_JUMP_PERCENT // 100),
        "gap": _format_rounded_length(jump_length),
        "easy_gap": _format_rounded_length(jump_length * _EASY_JUMP_PERCENT // 100),
        "health": str(fighter.health),
        "blow": str(fighter.blow),
    }


def _limit_facts(profile: Profile) -> dict[str, str]:
    """Return the placeholders for the profile's limits and its rig."""
    limits = profile.section("limits")
    arenas = []
    for name, arena in profile.section("rig")["arenas"].items():
        arenas.append(f"`{name}` {_format_length(arena['width'])} by {_format_length(arena['height'])}")
    return {
        "pack_bytes": f"{profile.limit('packBytes'):,}",
        "flashes": str(profile.limit("flashesPerSecond")),
        "joints": ", ".join(profile.joints),
        "small": _format_length(limits["map"]["smallWidth"]),
        "medium": _format_length(limits["map"]["mediumWidth"]),
        "spawns": str(limits["map"]["fewestSpawns"]),
        "warning": format_quantity(limits["map"]["warningTicks"], "time"),
        "film_length": format_quantity(limits["film"]["ticks"], "time"),
        "arenas": "; ".join(arenas),
        "reach": _format_length(limits["skin"]["reach"]),
        "trail": _format_length(limits["skin"]["trailLength"]),
        "hidden": _format_percent(limits["skin"]["hidden"]),
        "opacity": _format_percent(limits["skin"]["opacity"]),
        "particles": str(limits["skin"]["particles"]),
        "screen_share": _format_percent(limits["skin"]["screenShare"]),
        "taunt_length": format_quantity(limits["taunt"]["ticks"], "time"),
        "rest_distance": _format_length(limits["taunt"]["restDistance"]),
        "prop_distance": _format_length(limits["taunt"]["propDistance"]),
        "lines": str(limits["taunt"]["lines"]),
    }


def _template_rows(workspace: Workspace, kind: Kind) -> str:
    """Return a Markdown table row for each template of a kind: its title, or the rule that it breaks."""
    rows = []
    for name, file in find_templates(kind, workspace.settings.profile).items():
        data = file.read_bytes()
        broken_rule = None
        # The built-in templates are known to pass under the built-in profile.
        if workspace.settings.profile:
            broken_rule = _find_broken_rule(workspace, file, data)
        if broken_rule:
            rows.append(f"| `{name}` | Does not pass under this profile: `{broken_rule}` |")
        else:
            rows.append(f"| `{name}` | {read_json(data).root.value['title']} |")
    return "\n".join(rows)


def _find_broken_rule(workspace: Workspace, file: Path, data: bytes) -> str | None:
    """Build and gate a template. Return the rule of its first finding, or None if it passes."""
    try:
        template = workspace.build(file, data)
    except Refusal as refusal:
        return refusal.findings[0].rule
    findings = run_gate(template.content, template.scenarios).findings
    if findings:
        return findings[0].rule
    return None


def _format_length(millimetres: int) -> str:
    return format_quantity(millimetres, "length")


def _format_rounded_length(millimetres: int) -> str:
    """Format a length, rounded down so that it is still one that a fighter can jump."""
    return _format_length(millimetres - millimetres % _ROUNDING_MILLIMETRES)


def _format_percent(ten_thousandths: int) -> str:
    return f"{ten_thousandths / 100:g}%"
