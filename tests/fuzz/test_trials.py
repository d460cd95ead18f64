import importlib
from random import Random

import pytest

from packs.base.units import parse_quantity
from tests.fuzz.__main__ import TARGETS
from tests.fuzz.inventing import invent_document
from tests.fuzz.target import Target
from tests.fuzz.trials import Trials
from tests.fuzz.workshop import built_of


def flawed(data):
    while data == b"hang":
        pass
    return 1 // parse_quantity(data.decode(), "length")


def test_a_crash_and_a_hang_are_kept_once_each_and_a_refusal_is_not(tmp_path):
    trials = Trials(Target(run=flawed, patience=1), tmp_path)
    for data in (b"1m", b"no length", b"0m", b"0cm", b"hang"):
        trials.attempt(data)
    assert [place.split()[0] for place in trials.faults] == ["ZeroDivisionError", "Hang"]
    assert {file.read_bytes() for file in tmp_path.glob("*.input")} == {b"0m", b"hang"}


def test_a_fault_fails_each_run_until_it_is_mended(tmp_path):
    Trials(Target(run=flawed), tmp_path).attempt(b"0m")
    for run, left in ((flawed, 1), (len, 0)):
        trials = Trials(Target(run=run), tmp_path)
        trials.retry_earlier_faults()
        assert len(trials.faults) == len(list(tmp_path.glob("*.input"))) == left


# `make csharp` tries the targets that need the C# programs.
@pytest.mark.parametrize("name", [name for name in TARGETS if not name.startswith("csharp_")])
def test_each_target_runs_its_first_inputs_without_a_fault(name, tmp_path):
    target = importlib.import_module(f"tests.fuzz.targets.{name}").TARGET
    trials = Trials(target, tmp_path)
    for data in [target.invent(Random(1))] if target.invent else target.seeds():
        trials.attempt(data)
    assert trials.runs > trials.refusals
    assert not trials.faults


@pytest.mark.parametrize("seed", range(4))
def test_an_invented_document_is_valid_and_has_new_blocks(seed):
    document = built_of(invent_document(Random(seed))).document
    assert any(block.id[1:].isdigit() for block in document.blocks)
