"""`packhouse verify-cdn`: check the CDN against the database, and repair it if asked."""

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from registry.publishing.verifying import Verification, rebuild, verify
from registry.storage.interface import StorageError

# A lost bucket gives a finding for every file.
_MAX_FINDINGS_SHOWN = 50


class Command(BaseCommand):
    help = "Check every file of the CDN against the database. Exits 1 if anything is missing, damaged or different."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--rebuild", action="store_true", help="mend what is wrong, then check again")

    def handle(self, **options: Any) -> None:
        try:
            verification = self._verify_and_print()
            if verification.findings and options["rebuild"]:
                self.stdout.write("Rebuilding from the database.")
                rebuild(verification)
                verification = self._verify_and_print()
        except StorageError as error:
            raise CommandError(f"The CDN's storage failed: {error}. It is safe to run this again.") from None
        if verification.findings:
            distinct_hints = dict.fromkeys(finding.hint for finding in verification.findings)
            raise CommandError(" ".join(distinct_hints))

    def _verify_and_print(self) -> Verification:
        """Check the CDN, print the first findings and a total, and return the result."""
        verification = verify()
        for finding in verification.findings[:_MAX_FINDINGS_SHOWN]:
            self.stdout.write(f"  {finding.found}")
        if verification.findings:
            verdict = f"{len(verification.findings):,} found wrong"
        else:
            verdict = "the CDN matches the database"
        self.stdout.write(f"Checked {verification.files:,} files: {verdict}.")
        return verification
