from packs.engine.behaviours.slots import Behaviour

BEHAVIOURS: tuple[Behaviour, ...] = ()
