"""Checks the blocks and nodes whose ports the author names: state machines, and timelines with cues."""

import re
from collections.abc import Collection, Iterator, Sequence

from packs.base.findings import Finding, nearest
from packs.model.content import BoundBlock

_PORT_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")


def check_state_machine(node: BoundBlock) -> Iterator[Finding]:
    """Yield the mistakes in a node's states and transitions. A node that is not a state machine has none."""
    machine = node.behaviour("machine")
    if machine is None:
        return
    states = machine.slots["states"]
    for index, state in enumerate(states):
        if not _is_free_port_name(state, node, states[:index]):
            yield _bad_port_name("state-machine", node.path + machine.pointer("states", index), state)
    for index, transition in enumerate(machine.slots["transitions"]):
        path = node.path + machine.pointer("transitions", index)
        for key in ("from", "to"):
            state = transition.get(key)
            if state is not None and state not in states:
                yield _unknown_state(f"{path}/{key}", state, states)
        trigger = transition.get("on")
        if trigger is None and transition.get("after") is None:
            hint = 'Give it "on", the name of an input to wire, or "after", a time.'
            yield Finding(
                rule="state-machine", path=path, found="The transition waits for nothing", hint=hint
            )
        elif trigger is not None and not _is_free_port_name(trigger, node, states):
            yield _bad_port_name("state-machine", f"{path}/on", trigger)


def check_cue_names(block: BoundBlock) -> Iterator[Finding]:
    """Yield a finding for each cue whose name cannot be a port, or is used for both a level and a pulse."""
    for behaviour in block.behaviours:
        is_level_by_name: dict[str, bool] = {}
        for index, cue in enumerate(behaviour.slots.get("cues") or ()):
            name = cue.get("name")
            if not name:
                continue
            path = block.path + behaviour.pointer("cues", index, "name")
            if not _is_free_port_name(name, block):
                yield _bad_port_name("cue-name", path, name)
                continue
            is_level = bool(cue.get("for"))
            first_is_level = is_level_by_name.setdefault(name, is_level)
            if is_level != first_is_level:
                found = f"The cue {name} is a level in one place and a pulse in another"
                hint = 'Give "for" to every cue of this name or to none, or rename this one.'
                yield Finding(rule="cue-name", path=path, found=found, hint=hint)


def _is_free_port_name(name: str, block: BoundBlock, taken: Collection[str] = ()) -> bool:
    """Return whether the name is well formed, and is neither one of the block's own ports nor in `taken`."""
    if not _PORT_NAME.fullmatch(name):
        return False
    return name not in block.spec.ports and name not in taken


def _bad_port_name(rule: str, path: str, name: str) -> Finding:
    """Return the finding for a name that cannot become the name of a port."""
    hint = "Choose another name, of letters, digits, - and _: it becomes the name of a port."
    return Finding(rule=rule, path=path, found=f"The name {name!r} is taken, or is no name", hint=hint)


def _unknown_state(path: str, state: str, states: Sequence[str]) -> Finding:
    """Return the finding for a transition that names a state which the machine lacks."""
    guess = nearest(state, states)
    hint = f"Use one of {', '.join(states)}, or add it to the states."
    if guess:
        hint = f'Write "{guess}".'
    return Finding(rule="state-machine", path=path, found=f"There is no state {state!r}", hint=hint)
