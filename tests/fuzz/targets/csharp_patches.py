"""The C# phone's patch reader, beside the Python phone's. atheris follows only the Python side."""

import sys
from functools import partial

from tests.csharp.driver import Driver
from tests.csharp.patch_readers import compare_patch
from tests.fuzz.patch_inputs import seeds
from tests.fuzz.target import Target

TRACED = ("packs.wire.",)

try:
    # It ends with this process, when its input closes.
    _DRIVER = Driver()
except FileNotFoundError as not_built:
    print(not_built, flush=True)
    sys.exit(1)

TARGET = Target(run=partial(compare_patch, _DRIVER), seeds=seeds)
