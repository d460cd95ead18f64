"""A phone's state file reads as it was written, or is known to be damaged."""

from packs.phone.state import Lease, State, read_state, write_state
from packs.phone.trust import Kills, Trust
from packs.wire.head import Head
from packs.wire.root import Root
from tests.fuzz.target import Target, files

TRACED = ("packs.phone.state",)
_ROOT = Root.trusted(files("conformance/cdn/common/r/*")[0])
_HEAD = Head.verify(files("conformance/cdn/first/h/*")[0], _ROOT.keys["head"])
_STATE = State(trust=Trust(roots=(_ROOT,))).with_head(_HEAD)


def run(data: bytes) -> None:
    state = read_state(data)
    assert state is None or write_state(state) == data
    text = data.decode(errors="surrogateescape")
    holding = _STATE.with_lease(text, Lease(process=text, packs=(text,)))
    holding = holding.with_kills(Kills(packs=frozenset(text.split()), root=1))
    assert read_state(write_state(holding)) == holding


TARGET = Target(run=run, seeds=lambda: [write_state(_STATE)])
