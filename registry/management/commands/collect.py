"""`packhouse collect`: run garbage collection."""

from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from registry.publishing.garbage_collection import Garbage, collect
from registry.storage.interface import StorageError

_MAX_GRACE_DAYS = 3650


class Command(BaseCommand):
    help = "Delete the CDN's files that no list has led to for a while, and uploads that no revision uses."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="list what would go, and delete nothing")
        parser.add_argument(
            "--grace-days",
            type=int,
            default=settings.PACKHOUSE_GRACE_DAYS,
            metavar="N",
            help="how long a file must have been unused (default: %(default)s)",
        )

    def handle(self, *, dry_run: bool, grace_days: int, **options: Any) -> None:
        if not 0 <= grace_days <= _MAX_GRACE_DAYS:
            raise CommandError(f"--grace-days must be from 0 to {_MAX_GRACE_DAYS}.")
        try:
            garbage = collect(grace=timedelta(days=grace_days), dry_run=dry_run)
        except StorageError as error:
            raise CommandError(f"The CDN's storage failed: {error}. It is safe to run this again.") from None
        if not dry_run:
            self.stdout.write(f"Deleted {_describe_totals(garbage)}.")
            return
        for path in garbage.files:
            self.stdout.write(f"  {path}")
        for upload_hash in garbage.uploads:
            self.stdout.write(f"  upload {upload_hash}")
        self.stdout.write(f"Would delete {_describe_totals(garbage)}.")


def _describe_totals(garbage: Garbage) -> str:
    """Say how many files and uploads there are, and how many bytes each group has."""
    file_bytes = sum(garbage.files.values())
    upload_bytes = sum(garbage.uploads.values())
    return (
        f"{len(garbage.files):,} files from the CDN ({file_bytes:,} bytes) "
        f"and {len(garbage.uploads):,} unused uploads ({upload_bytes:,} bytes)"
    )
