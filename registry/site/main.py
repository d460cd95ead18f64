"""The `packhouse` command. It runs Django's commands, with `--data DIR` on each and hyphens in their names."""

import argparse
import atexit
import gc
import os
import sys
from importlib.metadata import version
from pathlib import Path

_HELP = """usage: packhouse COMMAND [--data DIR] ...

  demo           show the whole job on a throw-away registry
  up             run the embedded registry
  keys           make keys, and draft, sign and install roots
  add-person     add someone who signs in to the dashboard
  reset-sign-in  let a locked-out person in again
  verify-cdn     check the CDN against the database, or rebuild it
  collect        remove files that nothing refers to
  freeze         stop releases after restoring a backup, until an admin reconciles
  check          check the settings; --deploy for production
  migrate        bring the database up to date

`packhouse COMMAND --help` says more. `packhouse help` lists Django's own commands too."""

_NEW_OBJECTS_BETWEEN_COLLECTIONS = 50_000

_COMMANDS_THAT_NEED_A_REGISTRY = (
    "add_person",
    "reset_sign_in",
    "verify_cdn",
    "collect",
    "freeze",
    "keys export",
    "keys install",
)


def main() -> None:
    """Run the command that the command line names."""
    arguments = _apply_data_option()
    if arguments in ([], ["--help"], ["-h"]):
        print(_HELP)
        return
    if arguments == ["--version"]:
        print(version("packhouse"))
        return
    arguments[0] = arguments[0].replace("-", "_")
    _collect_garbage_less(arguments[0])
    _run_django_command(arguments)


def _apply_data_option() -> list[str]:
    """Copy `--data` into the environment, and return the other arguments.

    The settings need the data folder, and Django reads them before it parses a command's flags.
    """
    parser = argparse.ArgumentParser(prog="packhouse", add_help=False, allow_abbrev=False)
    parser.add_argument("--data")
    options, other_arguments = parser.parse_known_args()
    if options.data:
        os.environ["PACKHOUSE_DATA"] = options.data
    return other_arguments


def _collect_garbage_less(command: str) -> None:
    """Spare a short command most of Python's searches for garbage, which find little among Django's modules."""
    # This skips the search that Python makes at exit.
    atexit.register(gc.freeze)
    # A server keeps the default, so that it frees large uploads soon.
    if command != "up":
        gc.set_threshold(_NEW_OBJECTS_BETWEEN_COLLECTIONS)


def _run_django_command(arguments: list[str]) -> None:
    """Run a management command. An error that the operator can fix ends it with one line and no traceback."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "registry.site.settings"
    # These are imported here so that `--help` and `--version` need not load Django.
    from django.conf import settings
    from django.core.management import execute_from_command_line
    from django.db import OperationalError, ProgrammingError

    from packs.base.findings import Problem

    if settings.PACKHOUSE_PRODUCTION:
        advice = "Check PACKHOUSE_DATABASE_URL, and that `packhouse migrate` has been run."
    else:
        advice = f"Run `packhouse up` once on {settings.PACKHOUSE_DATA}, or name the registry's folder with --data."
        # Check first: opening the database or a lock would create its file, and leave what looks like a registry.
        database_file = Path(settings.DATABASES["default"]["NAME"])
        if not database_file.exists() and _needs_registry(arguments):
            sys.exit(f"packhouse: There is no registry here. {advice}")
    try:
        execute_from_command_line(["packhouse", *arguments])
    except (Problem, OSError) as error:
        sys.exit(f"packhouse: {error}")
    except (OperationalError, ProgrammingError) as error:
        first_line = str(error).splitlines()[0]
        sys.exit(f"packhouse: The database cannot be used: {first_line}. {advice}")


def _needs_registry(arguments: list[str]) -> bool:
    """Return whether this command line works only on a registry that already exists."""
    if "-h" in arguments or "--help" in arguments:
        return False
    return " ".join(arguments).startswith(_COMMANDS_THAT_NEED_A_REGISTRY)
