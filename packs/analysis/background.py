"""A map's setting, and what lies behind its solids: shared by the previews and the gate's contrast check."""

from dataclasses import dataclass, fields
from typing import Any

from packs.base.fixed import ONE
from packs.base.units import PLAIN_ONE
from packs.model.content import Content
from packs.runtime.colours import painted_over
from packs.runtime.points import encloses
from packs.runtime.values import Env, blend, resolve, sample


@dataclass(frozen=True, slots=True, kw_only=True)
class Setting:
    """The slots of the behaviour `setting`. The defaults are the look of a map that has none."""

    sky: str = "#5563d2ff"
    horizon: str = "#ffb48aff"
    ground: str = "#26233fff"
    trim: str = "#ffb070ff"
    skyline: str = "mountains"
    skyline_colour: str = "#8458a4ff"
    sun: str = "#fff1c4ff"
    sun_across: int = 7_200
    sun_height: int = 5_600
    stars: int = 0
    clouds: int = 4_000
    vignette: int = 1_800
    saturation: int = PLAIN_ONE

    @property
    def sky_colours(self) -> tuple[str, ...]:
        """Evenly spaced from the top down. The horizon is a third of the way up, where the skyline stands."""
        return self.sky, blend(self.sky, self.horizon, ONE * 3 // 5), self.horizon, self.horizon


@dataclass(frozen=True, slots=True)
class Behind:
    """An opaque colour, and the JSON Pointer to the block that sets it, if any does."""

    colour: str
    path: str | None


def setting_of(content: Content, env: Env) -> Setting:
    names = {field.name.replace("_", ""): field.name for field in fields(Setting)}
    chosen = {
        names[slot.lower()]: resolve(value, env)
        for part, bound in reversed(list(content.having("setting")))
        if not part.gore or env.gore in part.gore
        for slot, value in bound.slots.items()
        if value is not None
    }
    return Setting(**chosen)


def ground_colour(content: Content) -> str:
    """The colour of a solid that has none of its own."""
    return setting_of(content, Env()).ground


def colours_behind(content: Content, x: int, y: int) -> list[Behind]:
    """What a solid at this point may be seen against. Images are not looked into."""
    setting = setting_of(content, Env())
    path = next((part.path for part, _ in content.having("setting")), None)
    _, frame = next(content.having("frame"))
    bottom, top = frame.slots["y0"], frame.slots["y1"]
    height = min(max(y - bottom, 0) * ONE // (top - bottom), ONE)
    stops = reversed(setting.sky_colours)
    keys = [{"at": n * ONE // (len(setting.sky_colours) - 1), "value": stop} for n, stop in enumerate(stops)]
    sky = painted_over("#000000ff", sample(keys, height))
    behind = [Behind(sky, path)]
    # Distant scenery fills the lower half of the frame, and a cave's also hangs from the top.
    if setting.skyline == "cave" or (setting.skyline != "none" and height < ONE // 2):
        behind.append(Behind(painted_over(sky, setting.skyline_colour), path))
    for part, bound in content.having("panel"):
        decor, panel = part.behaviour("decor"), resolve(bound.slots, Env())
        placed: dict[str, Any] = (
            resolve(decor.slots, Env()) if decor else {"layer": "back", "opacity": PLAIN_ONE}
        )
        if placed["layer"] == "back" and encloses(panel["points"], (x, y)):
            fill = _panel_colour(panel["points"], panel["colour"], panel["bottomColour"], y)
            seen = (Behind(painted_over(each.colour, fill, placed["opacity"]), part.path) for each in behind)
            behind = list(dict.fromkeys(seen))
    return behind


def _panel_colour(points: tuple[tuple[int, int], ...], colour: str, bottom_colour: str | None, y: int) -> str:
    bottom, top = min(point[1] for point in points), max(point[1] for point in points)
    return str(blend(bottom_colour or colour, colour, (y - bottom) * ONE // (top - bottom)))
