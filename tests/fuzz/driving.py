"""Feeds one target for some seconds of CPU time: `python -m tests.fuzz.driving TARGET FOLDER SECONDS`."""

import hashlib
import importlib
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from types import FunctionType

import atheris

from tests.fuzz.oddities import with_an_odd_number, with_an_odd_value
from tests.fuzz.target import Target
from tests.fuzz.trials import Trials

_MAX_INPUT_BYTES = 16_384


def main(name: str, folder: Path, seconds: int) -> None:
    module = importlib.import_module(f"tests.fuzz.targets.{name}")
    target: Target = module.TARGET
    trials = Trials(target, folder / "faults")
    trials.retry_earlier_faults()
    if not target.invent:
        _trace(module.TRACED)
    start = time.process_time()

    def attempt(data: bytes) -> None:
        if (spent := time.process_time() - start) >= seconds:
            runs = f"{trials.runs:,} runs" + (f" ({trials.refusals:,} refused)" if trials.refusals else "")
            print(f"{name}: {runs} in {spent:.0f} s, faults: {len(trials.faults)}", flush=True)
            # libFuzzer never hands control back, and its own limit is by the clock.
            os._exit(1 if trials.faults else 0)
        trials.attempt(data)

    while target.invent:
        attempt(target.invent(Random()))
    _explore(target, folder, attempt)


def _trace(prefixes: tuple[str, ...]) -> None:
    """Has these modules tell atheris which branches they take. To rewrite every module would take far longer."""
    for name, module in list(sys.modules.items()):
        if name.startswith(prefixes):
            own = [each for each in vars(module).values() if getattr(each, "__module__", None) == name]
            methods = [each for owner in own if isinstance(owner, type) for each in vars(owner).values()]
            for each in (*own, *methods):
                if isinstance(function := getattr(each, "__func__", each), FunctionType):
                    atheris.instrument_func(function)


def _explore(target: Target, folder: Path, attempt: Callable[[bytes], None]) -> None:
    corpus = folder / "corpus"
    corpus.mkdir(exist_ok=True)
    for seed in target.seeds():
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    flags = [f"-max_len={_MAX_INPUT_BYTES}", f"-artifact_prefix={folder}/", "-timeout=600"]
    atheris.Setup([sys.argv[0], str(corpus), *flags], attempt, custom_mutator=_mutate)
    atheris.Fuzz()


def _mutate(data: bytes, most: int, seed: int) -> bytes:
    """Changed bytes seldom leave a file whole, so most of the changes are to a value."""
    random = Random(seed)
    change = random.choice((with_an_odd_value, with_an_odd_value, with_an_odd_number, None))
    changed = change(data, random) if change else None
    return changed if changed and len(changed) <= most else bytes(atheris.Mutate(data, most))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
