"""`python -m tests.fuzz [TARGET...]` runs each target in a process of its own, and exits 1 if any finds a fault."""

import argparse
import subprocess
import sys
from pathlib import Path

import platformdirs

from tests.fuzz.target import ROOT

TARGETS = sorted(file.stem for file in (ROOT / "tests/fuzz/targets").glob("[a-z]*.py"))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{', '.join(TARGETS)} or api")
    parser.add_argument(
        "--seconds", type=int, default=30, help="for each target; 0 tries only the faults of earlier runs"
    )
    parser.add_argument(
        "--folder",
        type=Path,
        default=platformdirs.user_cache_path("packhouse") / "fuzz",
        help="keeps each target's corpus, faults and log (default: %(default)s)",
    )
    asked = parser.parse_args()
    known = [*TARGETS, "api"]
    if unknown := [name for name in asked.targets if name not in known]:
        parser.error(f"no target is called {unknown[0]}: choose from {', '.join(known)}")
    passed = [run(name, asked.folder.resolve() / name, asked.seconds) for name in asked.targets or known]
    return 0 if all(passed) else 1


def run(name: str, folder: Path, seconds: int) -> bool:
    folder.mkdir(parents=True, exist_ok=True)
    words = ["tests.fuzz.api"] if name == "api" else ["tests.fuzz.driving", name]
    with (folder / "log.txt").open("wb") as log:
        done = subprocess.run([sys.executable, "-m", *words, str(folder), str(seconds)], cwd=ROOT, stderr=log)
    if done.returncode:
        print(f"{name}: FAILED. See {folder}", flush=True)
    return done.returncode == 0


if __name__ == "__main__":
    sys.exit(main())
