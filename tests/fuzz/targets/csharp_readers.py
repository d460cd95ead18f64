"""The C# phone's readers, beside the Python phone's. atheris follows only the Python side."""

import sys
from functools import partial

from tests.csharp.driver import Driver
from tests.csharp.readers import compare, seeds
from tests.fuzz.target import Target

TRACED = ("packs.wire.",)

try:
    # It ends with this process, when its input closes.
    _DRIVER = Driver()
except FileNotFoundError as not_built:
    print(not_built, flush=True)
    sys.exit(1)

TARGET = Target(run=partial(compare, _DRIVER), seeds=seeds)
