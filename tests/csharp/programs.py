"""How to start the programs that `csharp/build` leaves in build/."""

import subprocess
from pathlib import Path

BUILD = Path(__file__).parents[2] / "build"
RUNTIMES = ("dotnet", "mono")


def command(project: str, runtime: str = "dotnet") -> list[str]:
    """Return the start of the command line that runs a project, such as Packhouse.Cli, on dotnet, mono or arm64."""
    program = BUILD / "csharp" / "bin" / f"{project}.dll"
    if not program.exists():
        raise FileNotFoundError(f"{project} is not built. Run: csharp/build {project}")
    if runtime == "mono":
        return ["mono", str(program)]
    if runtime == "arm64":
        return [str(BUILD.parent / "csharp" / "run-arm64"), project]
    return [str(BUILD / "csharp" / "dotnet"), str(program)]


def run(
    project: str, *arguments: object, runtime: str = "dotnet", stdin: str | None = None
) -> subprocess.CompletedProcess[str]:
    """Run a project to its end, and return the completed process with its output as text."""
    line = [*command(project, runtime), *map(str, arguments)]
    return subprocess.run(line, input=stdin, capture_output=True, encoding="utf-8", timeout=300, check=False)
