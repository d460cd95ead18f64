"""`packhouse add-person`: add a person from the server's command line."""

import secrets
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from registry.access.people import add_person, roles_in_words
from registry.policy import OPERATOR


class Command(BaseCommand):
    help = "Add someone who signs in to the dashboard, such as the first admin, and print their password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument("--approver", action="store_true", help="may approve, hold, pull back and kill")
        parser.add_argument("--admin", action="store_true", help="may manage people, tokens and profiles")

    def handle(self, *, username: str, approver: bool, admin: bool, **options: Any) -> None:
        password = secrets.token_urlsafe(18)
        person = add_person(OPERATOR, username, password, approver=approver, admin=admin)
        self.stdout.write(f"Added {person} as {roles_in_words(person)}. Password: {password}")
