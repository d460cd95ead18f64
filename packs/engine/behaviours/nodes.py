"""The behaviours of logic nodes. A node binds one of them; `packs.runtime.logic.nodes` runs it."""

from packs.engine.behaviours.slots import Behaviour, Slot, choice, flag, plain, time

COUNTER_LOW = -32_768
COUNTER_HIGH = 32_767
# How many bytes each node with a memory adds to the state that the players in a room keep in sync.
STATE_BYTES = {
    "edge": 1,
    "toggle": 1,
    "latch": 1,
    "delay": 2,
    "lag": 2,
    "timer": 2,
    "counter": 2,
    "machine": 3,
}
# The outputs of these nodes depend only on earlier ticks, so a loop of wires may pass through them.
# An edge is not one of them, because it answers within the same tick.
STATE_NODES = frozenset(STATE_BYTES) - {"edge"}


def _boolean_operator(name: str, help: str) -> Behaviour:
    """Return the behaviour of a node with no slots, one level input and one level output."""
    return Behaviour(name, help, {}, inputs={"in": "level"}, outputs={"out": "level"})


_DURATION = time(required=True)

BEHAVIOURS: tuple[Behaviour, ...] = (
    Behaviour("start", "Pulses on the first tick.", {}, outputs={"out": "pulse"}),
    Behaviour(
        "tick",
        "Pulses at `after`, and again `every` so long, at most `times` times.",
        {"every": _DURATION, "after": time(), "times": Slot("integer")},
        outputs={"out": "pulse"},
    ),
    Behaviour(
        "match",
        "The numbers of the match.",
        {},
        outputs={"alive": "number", "score": "number", "phase": "number"},
    ),
    Behaviour(
        "chance",
        "Sends a pulse on to `yes` with the given `odds`, and otherwise to `no`.",
        {"odds": plain(required=True)},
        inputs={"in": "pulse"},
        outputs={"yes": "pulse", "no": "pulse"},
    ),
    Behaviour(
        "pick",
        "Sends a pulse on to one of the first `among` outputs, each as likely as the next.",
        {"among": Slot("integer", default=2)},
        inputs={"in": "pulse"},
        outputs=dict.fromkeys("abcdefgh", "pulse"),
    ),
    _boolean_operator("and", "On while every wire into it is on."),
    _boolean_operator("or", "On while any wire into it is on."),
    _boolean_operator("xor", "On while an odd number of the wires into it are on."),
    _boolean_operator("not", "On while no wire into it is on."),
    Behaviour(
        "compare",
        "On while `a` stands in the relation `is` to `b`, or to `to` where `b` has no wire.",
        {
            "is": choice("equal", "notEqual", "above", "atLeast", "below", "atMost", required=True),
            "to": Slot("integer", default=0),
        },
        inputs={"a": "number", "b": "number"},
        outputs={"out": "level"},
    ),
    Behaviour(
        "edge",
        "Pulses when a level turns on, and when it turns off.",
        {},
        inputs={"in": "level"},
        outputs={"rose": "pulse", "fell": "pulse"},
    ),
    Behaviour(
        "gate",
        "Lets pulses through while it is open.",
        {},
        inputs={"in": "pulse", "open": "level"},
        outputs={"out": "pulse"},
    ),
    Behaviour(
        "toggle",
        "Changes between on and off with each pulse.",
        {"startOn": flag()},
        inputs={"flip": "pulse", "reset": "pulse"},
        outputs={"on": "level", "off": "level"},
    ),
    Behaviour(
        "latch",
        "Stays on from one pulse until another.",
        {"startOn": flag()},
        inputs={"set": "pulse", "reset": "pulse"},
        outputs={"on": "level", "off": "level"},
    ),
    Behaviour(
        "delay", "Repeats a pulse later.", {"by": _DURATION}, inputs={"in": "pulse"}, outputs={"out": "pulse"}
    ),
    Behaviour(
        "lag",
        "Follows a level once it has held for a while.",
        {"by": _DURATION},
        inputs={"in": "level"},
        outputs={"out": "level"},
    ),
    Behaviour(
        "timer",
        "Runs for a while from a pulse.",
        {"duration": _DURATION, "repeat": flag(), "autostart": flag()},
        inputs={"start": "pulse", "stop": "pulse"},
        outputs={"running": "level", "done": "pulse", "finished": "level"},
    ),
    Behaviour(
        "counter",
        "Counts pulses, and stops at its bounds.",
        {
            "start": Slot("integer", default=0),
            "min": Slot("integer", default=COUNTER_LOW),
            "max": Slot("integer", default=COUNTER_HIGH),
            "target": Slot("integer", default=1),
        },
        inputs={"up": "pulse", "down": "pulse", "reset": "pulse"},
        outputs={"value": "number", "reached": "level"},
    ),
    Behaviour(
        "machine",
        "Is in one of its `states`, and moves by `transitions` ({from, to, on, after}). Each state is also a "
        "level output, and each `on` a pulse input.",
        {"states": Slot("list", required=True), "transitions": Slot("list", required=True)},
        inputs={"reset": "pulse"},
        outputs={"state": "number"},
    ),
)
NODE_BEHAVIOUR_NAMES = frozenset(behaviour.name for behaviour in BEHAVIOURS)
