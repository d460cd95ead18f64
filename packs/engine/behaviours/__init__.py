"""Every behaviour that a block or node can bind, by name. Each module here lists its own in `BEHAVIOURS`."""

from collections.abc import Mapping

from packs.engine.behaviours import figures, maps, nodes, scenery, shared
from packs.engine.behaviours.slots import Behaviour

_ALL = maps.BEHAVIOURS + scenery.BEHAVIOURS + figures.BEHAVIOURS + nodes.BEHAVIOURS + shared.BEHAVIOURS
BEHAVIOURS: Mapping[str, Behaviour] = {behaviour.name: behaviour for behaviour in _ALL}
