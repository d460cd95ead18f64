from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from registry.publishing.verifying import Verification, rebuild, verify
from registry.storage.interface import StorageError

# A lost bucket has a finding for every file.
FINDINGS_SHOWN = 50


class Command(BaseCommand):
    help = "Check every file of the CDN against the database. Exits 1 if anything is missing, damaged or different."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--rebuild", action="store_true", help="mend what is wrong, then check again")

    def handle(self, **options: Any) -> None:
        try:
            found = self._verify()
            if found.findings and options["rebuild"]:
                self.stdout.write("Rebuilding from the database.")
                rebuild(found)
                found = self._verify()
        except StorageError as error:
            raise CommandError(f"The CDN's storage failed: {error}. It is safe to run this again.") from None
        if found.findings:
            raise CommandError(" ".join(dict.fromkeys(finding.hint for finding in found.findings)))

    def _verify(self) -> Verification:
        found = verify()
        for finding in found.findings[:FINDINGS_SHOWN]:
            self.stdout.write(f"  {finding.found}")
        faults = f"{len(found.findings):,} found wrong" if found.findings else "the CDN matches the database"
        self.stdout.write(f"Checked {found.files:,} files: {faults}.")
        return found
