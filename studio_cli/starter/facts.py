"""What the playbooks say of the profile: its numbers in words, and which templates work under it."""

from pathlib import Path

from packs.analysis.navigation.jumps import ticks_to_fall
from packs.base.findings import Refusal
from packs.base.jsonc.reader import read_json
from packs.base.units import TICKS_PER_SECOND, format_quantity
from packs.engine.kinds import KINDS, Kind
from packs.engine.profile import Profile
from packs.engine.templates import templates
from packs.gate.run import run_gate
from packs.runtime.maps.fighter import Fighter
from studio_cli.folder.workspace import Workspace

# The share of a full jump, in per cent, that a player makes without care.
_EASY_SHARE = 80


def facts(workspace: Workspace) -> dict[str, str]:
    """By the names that the playbooks use."""
    profile = workspace.profile
    return {
        "profile": profile.name,
        **_fighter(Fighter.of(profile)),
        **_limits(profile),
        **{f"{kind}_templates": _template_rows(workspace, kind) for kind in KINDS},
    }


def _fighter(fighter: Fighter) -> dict[str, str]:
    leap = 2 * ticks_to_fall(fighter.jump_height, fighter.gravity) * fighter.run_speed // TICKS_PER_SECOND
    return {
        "width": _length(2 * fighter.half_width),
        "height": _length(fighter.height),
        "step": _length(fighter.step),
        "slope": _share(fighter.steepest_slope),
        "run": format_quantity(fighter.run_speed, "length/s"),
        "jump": _length(fighter.jump_height),
        "easy_jump": _roughly(fighter.jump_height * _EASY_SHARE // 100),
        "gap": _roughly(leap),
        "easy_gap": _roughly(leap * _EASY_SHARE // 100),
        "health": str(fighter.health),
        "blow": str(fighter.blow),
    }


def _limits(profile: Profile) -> dict[str, str]:
    limits, rig = profile.section("limits"), profile.section("rig")
    map, film, skin, taunt = (limits[kind] for kind in ("map", "film", "skin", "taunt"))
    return {
        "pack_bytes": f"{profile.limit('packBytes'):,}",
        "flashes": str(profile.limit("flashesPerSecond")),
        "joints": ", ".join(profile.joints),
        "small": _length(map["smallWidth"]),
        "medium": _length(map["mediumWidth"]),
        "spawns": str(map["fewestSpawns"]),
        "warning": format_quantity(map["warningTicks"], "time"),
        "film_length": format_quantity(film["ticks"], "time"),
        "arenas": "; ".join(
            f"`{name}` {_length(room['width'])} by {_length(room['height'])}"
            for name, room in rig["arenas"].items()
        ),
        "reach": _length(skin["reach"]),
        "trail": _length(skin["trailLength"]),
        "hidden": _share(skin["hidden"]),
        "opacity": _share(skin["opacity"]),
        "particles": str(skin["particles"]),
        "screen_share": _share(skin["screenShare"]),
        "taunt_length": format_quantity(taunt["ticks"], "time"),
        "rest_distance": _length(taunt["restDistance"]),
        "prop_distance": _length(taunt["propDistance"]),
        "lines": str(taunt["lines"]),
    }


def _template_rows(workspace: Workspace, kind: Kind) -> str:
    rows = []
    for name, file in templates(kind, workspace.settings.profile).items():
        data = file.read_bytes()
        # The built-in templates are known to pass under the built-in profile.
        if workspace.settings.profile and (objection := _objection(workspace, file, data)):
            rows.append(f"| `{name}` | Does not pass under this profile: `{objection}` |")
        else:
            rows.append(f"| `{name}` | {read_json(data).root.value['title']} |")
    return "\n".join(rows)


def _objection(workspace: Workspace, file: Path, data: bytes) -> str | None:
    try:
        template = workspace.build(file, data, workspace.parse(file, data))
    except Refusal as refusal:
        return refusal.findings[0].rule
    return next((finding.rule for finding in run_gate(template.content, template.scenarios).findings), None)


def _length(millimetres: int) -> str:
    return format_quantity(millimetres, "length")


def _roughly(millimetres: int) -> str:
    """Rounded down, so that the figure is still one that a fighter makes."""
    return _length(millimetres - millimetres % 100)


def _share(ten_thousandths: int) -> str:
    return f"{ten_thousandths / 100:g}%"
