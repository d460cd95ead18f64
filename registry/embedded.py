"""Setting up the embedded registry's data folder. Each step is skipped once done, so any may be cut off."""

import json
import secrets
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import transaction

from packs.base.atomic_write import write_atomically
from packs.wire.root import ROLES
from registry.access.authors import add_author
from registry.access.people import add_person
from registry.access.tokens import MAX_DAYS, issue_token
from registry.models import Person, Root
from registry.policy import OPERATOR
from registry.publishing.roots import install_root
from registry.signing.drafts import first_root
from registry.signing.keyring import make_key, open_key

FIRST_RUN = "first-run.json"


def prepare() -> None:
    if not (secret := settings.PACKHOUSE_DATA / "secret").exists():
        write_atomically(secret, settings.SECRET_KEY.encode(), mode=0o600)
    call_command("migrate", verbosity=0)
    if not Root.objects.exists():
        make_first_root()
    _write_first_run(settings.PACKHOUSE_DATA / FIRST_RUN)


def make_first_root() -> None:
    """The root key stays beside the others, which is one reason why this registry is not for production."""
    files = {role: Path(settings.PACKHOUSE_KEYS) / f"{role}.pem" for role in ROLES}
    keys = {role: open_key(file) if file.exists() else make_key(file) for role, file in files.items()}
    draft = first_root({role: [key.public_key] for role, key in keys.items()}, threshold=1)
    install_root(OPERATOR, draft.sign(keys["root"]))


@transaction.atomic
def _write_first_run(file: Path) -> None:
    """The file is written before the accounts commit, so there is never a password that nobody knows."""
    if not Person.objects.exists():
        password = secrets.token_urlsafe(18)
        person = add_person(OPERATOR, "admin", password, approver=True, admin=True)
        _, token = issue_token(OPERATOR, add_author(OPERATOR, "agent", prefixes=["*"]), days=MAX_DAYS)
        access = {"username": person.username, "password": password, "token": token}
    elif file.exists():
        access = json.loads(file.read_bytes())
    else:
        return
    # The port may differ from the last run's.
    access |= {"registry": settings.PACKHOUSE_URL, "cdn": settings.PACKHOUSE_CDN_URL}
    write_atomically(file, json.dumps(access, indent=2).encode() + b"\n", mode=0o600)
