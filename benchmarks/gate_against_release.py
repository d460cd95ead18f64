"""How long `gate` takes on the examples, beside release 1.0.0, which is taken from this repository's history."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Row
from tests.compatibility.mixed_versions import unpack_release

_ROOT = Path(__file__).parents[1]
_MAX_RATIO = 6
_ROUNDS = 3


def _gate_seconds(code: Path, documents: Path) -> float:
    """Return the processor time of one `studio gate` with an empty cache, run from a tree of code."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"STUDIO_HOME": home, "XDG_CACHE_HOME": home}
        words = [sys.executable, "-m", "studio_cli", "gate", str(documents)]
        subprocess.run(words, cwd=code, env=environment, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        release = unpack_release(Path(folder))
        for name, documents in (("15 examples", "examples"), ("5 example maps alone", "examples/maps")):
            then = []
            now = []
            # The two take turns, so that a machine whose speed drifts treats them alike.
            for _ in range(_ROUNDS):
                then.append(_gate_seconds(release, release / documents))
                now.append(_gate_seconds(_ROOT, release / documents))
            ratio = statistics.median(now) / statistics.median(then)
            figure = f"{statistics.median(now):.1f} s, {ratio:.1f} times release 1.0's"
            yield Row(f"`gate`, the {name}", figure, f"at most {_MAX_RATIO} times", ratio <= _MAX_RATIO)
