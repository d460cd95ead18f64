"""`packhouse freeze`: tell the registry that its database was restored from a backup."""

from typing import Any

from django.core.management.base import BaseCommand

from registry.models import Recovery
from registry.policy import OPERATOR
from registry.publishing.reconciling import declare_restored


class Command(BaseCommand):
    help = "After restoring a backup: hold rollouts and refuse approvals until an admin has reconciled."

    def handle(self, **options: Any) -> None:
        declare_restored(OPERATOR)
        if Recovery.pending():
            message = "Releases are frozen until an admin reconciles on the dashboard, under Admin, Restore."
        else:
            message = "This database has never published, so there is nothing to freeze."
        self.stdout.write(message)
