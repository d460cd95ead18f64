"""A map's sky and scenery, and the colours behind its solids. Previews and the gate's contrast check share this."""

from dataclasses import dataclass, fields

from packs.base.fixed import ONE
from packs.base.units import PLAIN_ONE
from packs.model.content import BoundBehaviour, BoundBlock, Content
from packs.runtime.colours import painted_over
from packs.runtime.points import encloses
from packs.runtime.values import Env, blend, resolve, sample

_BLACK = "#000000ff"


@dataclass(frozen=True, slots=True, kw_only=True)
class Setting:
    """How a map's sky and scenery look: the slots of the behaviour `setting`. The defaults suit a map with none."""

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
        """The sky's colours, evenly spaced from the top down.

        The horizon is a third of the way up, where the skyline stands.
        """
        above_horizon = blend(self.sky, self.horizon, ONE * 3 // 5)
        return self.sky, above_horizon, self.horizon, self.horizon


def setting_of(content: Content, env: Env) -> Setting:
    """Return a map's setting at a gore level. Where two blocks give a slot a value, the first block wins."""
    # The slot "skylineColour" is the field `skyline_colour`.
    field_names = {field.name.replace("_", ""): field.name for field in fields(Setting)}
    values = {}
    for block, behaviour in reversed(list(content.having("setting"))):
        if not block.is_for(env.gore):
            continue
        for slot, value in behaviour.slots.items():
            if value is not None:
                values[field_names[slot.lower()]] = resolve(value, env)
    return Setting(**values)


def ground_colour(content: Content) -> str:
    """Return the colour of a solid that has none of its own."""
    return setting_of(content, Env()).ground


def colours_behind(content: Content, x: int, y: int) -> list[str]:
    """Return the opaque colours that a solid at this point may be seen against. Images are not looked into."""
    colours = _setting_colours(content, y)
    for block, panel in content.having("panel"):
        colours = _paint_panel_over(colours, block, panel, x, y)
    return colours


def _setting_colours(content: Content, y: int) -> list[str]:
    """Return the colour of the sky at a height, and that of the distant scenery if it may be there."""
    setting = setting_of(content, Env())
    _, frame = next(content.having("frame"))
    bottom = frame.slots["y0"]
    top = frame.slots["y1"]
    share_of_height = min(max(y - bottom, 0) * ONE // (top - bottom), ONE)

    sky = _sky_colour(setting, share_of_height)
    colours = [sky]
    # Distant scenery fills the lower half of the frame, and a cave's also hangs from the top.
    is_in_lower_half = share_of_height < ONE // 2
    if setting.skyline == "cave" or (setting.skyline != "none" and is_in_lower_half):
        colours.append(painted_over(sky, setting.skyline_colour))
    return colours


def _sky_colour(setting: Setting, share_of_height: int) -> str:
    """Return the sky's opaque colour at a height, given as a Q16.16 share of the frame's."""
    from_bottom = setting.sky_colours[::-1]
    keys = []
    for index, colour in enumerate(from_bottom):
        keys.append({"at": index * ONE // (len(from_bottom) - 1), "value": colour})
    return painted_over(_BLACK, sample(keys, share_of_height))


def _paint_panel_over(
    colours: list[str], block: BoundBlock, panel: BoundBehaviour, x: int, y: int
) -> list[str]:
    """Return the colours as they look through a panel, if it is in the back layer and covers the point."""
    layer = "back"
    opacity = PLAIN_ONE
    decor = block.behaviour("decor")
    if decor:
        decor_slots = resolve(decor.slots, Env())
        layer = decor_slots["layer"]
        opacity = decor_slots["opacity"]
    slots = resolve(panel.slots, Env())
    if layer != "back" or not encloses(slots["points"], (x, y)):
        return colours

    # The panel fades from its bottom colour up to its colour.
    heights = [point_y for _, point_y in slots["points"]]
    share_of_height = (y - min(heights)) * ONE // (max(heights) - min(heights))
    fill = blend(slots["bottomColour"] or slots["colour"], slots["colour"], share_of_height)
    painted = [painted_over(under, fill, opacity) for under in colours]
    return list(dict.fromkeys(painted))
