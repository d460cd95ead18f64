"""Change each rounding of the Python runtime in turn, and report the changes that no trace notices.

For each of those it looks for a random document that does, which `python -m tests.traces --random N` then keeps.
"""

import argparse
import gc
import signal
import sys
from collections import Counter
from functools import _lru_cache_wrapper

from tests.traces.roundings import OTHERS, Roundings

ROUNDINGS = Roundings()
ROUNDINGS.install()

from packs.playtest.kinds import record  # noqa: E402
from tests.support.random_documents import random_case  # noqa: E402
from tests.traces.files import hash_text, read_trace, trace_names  # noqa: E402

# A changed rounding can make a loop endless, which counts as noticed.
_MAX_SECONDS = 30
_MAX_TRIES = 40


class Case:
    """A run, with its true hashes and the mutants that would give another number somewhere in it."""

    def __init__(self, name, content, run):
        self.name = name
        self._content = content
        self._run = run
        ROUNDINGS.differing = set()
        self._hashes = list(self._play())
        self.differing = ROUNDINGS.differing

    def notices(self, mutant):
        ROUNDINGS.mutant = mutant
        signal.alarm(_MAX_SECONDS)
        try:
            return any(got != wanted for got, wanted in zip(self._play(), self._hashes, strict=True))
        except Exception:
            return True
        finally:
            signal.alarm(0)
            ROUNDINGS.mutant = None

    def _play(self):
        for cache in _CACHES:
            cache.cache_clear()
        return map(hash_text, record(self._content, self._run))


def _runtime_caches():
    """Return the runtime's caches, in which a number from one mutant would reach the next."""
    import packs.playtest.figure_recording
    import packs.playtest.map_recording  # noqa: F401

    caches = [each for each in gc.get_objects() if isinstance(each, _lru_cache_wrapper)]
    return [cache for cache in caches if cache.__module__.startswith(("packs.runtime", "packs.animation"))]


_CACHES = _runtime_caches()


def _first_to_notice(cases, mutant):
    candidates = [case for case in cases if mutant in case.differing]
    for case in candidates[:_MAX_TRIES]:
        if case.notices(mutant):
            return case
    return None


def _give_up(*_):
    raise TimeoutError


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.traces.mutate", description=__doc__)
    parser.add_argument("--random", type=int, default=0, help="how many random documents to look through")
    count = parser.parse_args().random
    signal.signal(signal.SIGALRM, _give_up)
    traces = [Case(trace.name, trace.content, trace.run) for trace in map(read_trace, trace_names())]
    drawn = [Case(str(number), *random_case(number)) for number in range(count)]

    outcomes = Counter()
    to_keep = []
    for place, rounding in ROUNDINGS.places.items():
        by_other = {other: _outcome((place, other), traces, drawn, to_keep) for other in OTHERS[rounding]}
        outcomes.update(by_other.values())
        # Rounding down and toward zero are the same where a number is never negative, which is not worth a line.
        if set(by_other.values()) not in ({"noticed"}, {"noticed", "never gives another number"}):
            print(f"{place} {rounding}: {by_other}", flush=True)
    print(f"{len(ROUNDINGS.places)} roundings. Their mutants: {dict(outcomes)}")
    if to_keep:
        sys.exit(f"Run: python -m tests.traces --random {' '.join(case.name for case in to_keep)}")


def _outcome(mutant, traces, drawn, to_keep):
    if mutant[0] not in ROUNDINGS.reached:
        return "never runs"
    if not any(mutant in case.differing for case in traces + drawn):
        return "never gives another number"
    if _first_to_notice(traces, mutant):
        return "noticed"
    case = _first_to_notice(to_keep + drawn, mutant)
    if case is None:
        return "changes no state"
    if case not in to_keep:
        to_keep.append(case)
    return "noticed only by a random document"


if __name__ == "__main__":
    main()
