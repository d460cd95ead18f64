"""Every behaviour that a block can bind. Each module here lists its own in `BEHAVIOURS`."""

from collections.abc import Mapping

from packs.engine.behaviours import figures, maps, scenery, shared
from packs.engine.behaviours.slots import Behaviour

BEHAVIOURS: Mapping[str, Behaviour] = {
    behaviour.name: behaviour for area in (maps, scenery, figures, shared) for behaviour in area.BEHAVIOURS
}
