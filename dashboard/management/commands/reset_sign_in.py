"""`packhouse reset-sign-in`: let a person in again from the server's command line."""

from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from dashboard import lockout, second_factor
from dashboard.passwords import random_password
from registry.access.people import set_password
from registry.models import Person
from registry.policy import OPERATOR


class Command(BaseCommand):
    help = "Let a person in again when no admin can: print a new password, and remove their second factor."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        person = Person.objects.filter(username=name).first()
        if person is None:
            raise CommandError(f"Nobody is named {name}. Names are case-sensitive.")
        password = random_password()
        set_password(OPERATOR, person, password)
        second_factor.remove(OPERATOR, person)
        lockout.unlock(OPERATOR, person)
        self.stdout.write(password)
