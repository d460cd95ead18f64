"""The `packhouse` command: Django's, with `--data DIR` on every command and hyphens in their names."""

import argparse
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

_NEED_A_REGISTRY = (
    "add_person",
    "reset_sign_in",
    "verify_cdn",
    "collect",
    "freeze",
    "keys export",
    "keys install",
)


def main() -> None:
    # The settings need the data folder, and Django reads them before it parses a command's flags.
    early = argparse.ArgumentParser(prog="packhouse", add_help=False, allow_abbrev=False)
    early.add_argument("--data")
    known, words = early.parse_known_args()
    if known.data:
        os.environ["PACKHOUSE_DATA"] = known.data
    if words in ([], ["--help"], ["-h"]):
        print(_HELP)
        return
    if words == ["--version"]:
        print(version("packhouse"))
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "registry.site.settings"
    from django.conf import settings
    from django.core.management import execute_from_command_line
    from django.db import OperationalError, ProgrammingError

    from packs.base.findings import Problem

    words[0] = words[0].replace("-", "_")
    run_up = (
        f"Run `packhouse up` once on {settings.PACKHOUSE_DATA}, or name the registry's folder with --data."
    )
    # Opening the database or a lock would make its file, and leave what looks like a registry's folder.
    is_missing = not (settings.PACKHOUSE_PRODUCTION or Path(settings.DATABASES["default"]["NAME"]).exists())
    if is_missing and " ".join(words).startswith(_NEED_A_REGISTRY) and not {"-h", "--help"} & set(words):
        sys.exit(f"packhouse: There is no registry here. {run_up}")
    try:
        execute_from_command_line(["packhouse", *words])
    except (Problem, OSError) as error:
        sys.exit(f"packhouse: {error}")
    except (OperationalError, ProgrammingError) as error:
        migrate = "Check PACKHOUSE_DATABASE_URL, and that `packhouse migrate` has been run."
        advice = migrate if settings.PACKHOUSE_PRODUCTION else run_up
        sys.exit(f"packhouse: The database cannot be used: {str(error).splitlines()[0]}. {advice}")
