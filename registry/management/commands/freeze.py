from typing import Any

from django.core.management.base import BaseCommand

from registry.models import Recovery
from registry.policy import OPERATOR
from registry.releases.reconciling import declare_restored


class Command(BaseCommand):
    help = "After restoring a backup: hold rollouts and refuse approvals until an admin has reconciled."

    def handle(self, **options: Any) -> None:
        declare_restored(OPERATOR)
        self.stdout.write(
            "Releases are frozen until an admin reconciles on the dashboard, under Admin, Restore."
            if Recovery.pending()
            else "This database has never published, so there is nothing to freeze."
        )
