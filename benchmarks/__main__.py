"""`python -m benchmarks [NAME...]` prints a Markdown table. Each benchmark gets a process of its own."""

import importlib
import subprocess
import sys
from pathlib import Path


def print_rows(name: str) -> None:
    for row in importlib.import_module(f"benchmarks.{name}").run():
        verdict = {True: "met", False: "**missed**", None: ""}[row.met]
        print(f"| {row.what} | {row.figure} | {row.target} | {verdict} |", flush=True)


def main(words: list[str]) -> int:
    if words[:1] == ["--rows"]:
        print_rows(words[1])
        return 0
    modules = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    failed = False
    for name in words or [file.stem for file in modules if "\ndef run(" in file.read_text(encoding="utf-8")]:
        print(f"\n| {name} | Measured | Target | |\n|---|---|---|---|", flush=True)
        failed |= subprocess.run([sys.executable, "-m", "benchmarks", "--rows", name]).returncode != 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
