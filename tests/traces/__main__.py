"""Record the traces in conformance/runtime/, or print the words of one tick of a trace."""

import argparse
import sys
from itertools import islice

from packs.playtest.kinds import record
from tests.support.random_documents import random_case
from tests.traces.files import read_trace, trace_names
from tests.traces.recorder import AlteredTraces, record_traces
from tests.traces.scenes import scenes


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.traces", description=__doc__)
    parser.add_argument("--random", type=int, nargs="+", default=[], help="also keep these random documents")
    parser.add_argument("--show", nargs=2, metavar=("TRACE", "TICK"), help="print each word of a tick")
    arguments = parser.parse_args()
    if arguments.show:
        show(arguments.show[0], int(arguments.show[1]))
        return

    runs = scenes()
    for number in arguments.random:
        content, run = random_case(number)
        runs[f"{content.kind.name}-random-{number}"] = (content, run)
    # A trace that exists keeps its pack and its script, whatever has become of its scene.
    for trace in map(read_trace, trace_names()):
        runs[trace.name] = (trace.content, trace.run)
    try:
        record_traces(runs)
    except AlteredTraces as error:
        sys.exit(str(error))
    print(f"Recorded {len(runs)} traces.")


def show(name, tick):
    trace = read_trace(name)
    recording = record(trace.content, trace.run)
    for state, look in islice(recording, tick, tick + 1):
        for word_name, word in zip(recording.names(), [*state, *look], strict=True):
            print(f"{word_name} = {word:d}")


main()
