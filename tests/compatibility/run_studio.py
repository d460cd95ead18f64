"""Runs the `studio` of release 1.0 in the folder given. Each line of input is a JSON list of a command's words."""

import contextlib
import io
import json
import os
import sys
from pathlib import Path

from studio_cli import main

assert Path(main.__file__).is_relative_to(Path.cwd())
os.chdir(sys.argv[1])
for line in sys.stdin:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        main.run(json.loads(line))
    print(printed.getvalue().strip(), flush=True)
