from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from registry.publishing.garbage_collection import collect
from registry.storage.interface import StorageError

MAX_GRACE_DAYS = 3650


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
        if not 0 <= grace_days <= MAX_GRACE_DAYS:
            raise CommandError(f"--grace-days must be from 0 to {MAX_GRACE_DAYS}.")
        try:
            garbage = collect(grace=timedelta(days=grace_days), dry_run=dry_run)
        except StorageError as error:
            raise CommandError(f"The CDN's storage failed: {error}. It is safe to run this again.") from None
        if dry_run:
            for name in (*garbage.files, *(f"upload {hash}" for hash in garbage.uploads)):
                self.stdout.write(f"  {name}")
        self.stdout.write(
            f"{'Would delete' if dry_run else 'Deleted'} {len(garbage.files):,} files from the CDN "
            f"({sum(garbage.files.values()):,} bytes) and {len(garbage.uploads):,} unused uploads "
            f"({sum(garbage.uploads.values()):,} bytes)."
        )
