"""Sets up the data folder of the embedded registry.

Each step is skipped if it has been done already, so it is safe to interrupt the set-up and run it again.
"""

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


def prepare_data_folder() -> None:
    """Create whatever is missing: the secret key, the database, the first root and the first accounts."""
    secret_file = settings.PACKHOUSE_DATA / "secret"
    if not secret_file.exists():
        write_atomically(secret_file, settings.SECRET_KEY.encode(), mode=0o600)
    call_command("migrate", verbosity=0)
    if not Root.objects.exists():
        make_first_root()
    _write_first_run(settings.PACKHOUSE_DATA / FIRST_RUN)


def make_first_root() -> None:
    """Make a key for each role that has none, then sign and install the first root.

    The root key stays in the same folder as the other keys. That is one reason why the embedded registry is
    not for production.
    """
    keys = {}
    public_keys = {}
    for role in ROLES:
        key_file = Path(settings.PACKHOUSE_KEYS) / f"{role}.pem"
        if key_file.exists():
            keys[role] = open_key(key_file)
        else:
            keys[role] = make_key(key_file)
        public_keys[role] = [keys[role].public_key]
    draft = first_root(public_keys, threshold=1)
    install_root(OPERATOR, draft.sign(keys["root"]))


@transaction.atomic
def _write_first_run(file: Path) -> None:
    """Write the first credentials and the registry's addresses to `file`, creating the accounts if needed.

    The file is written before the accounts are committed, so there is never a password that nobody knows.
    """
    if not Person.objects.exists():
        access = _create_first_accounts()
    elif file.exists():
        access = json.loads(file.read_bytes())
    else:
        return
    # The port may differ from the last run's.
    access["registry"] = settings.PACKHOUSE_URL
    access["cdn"] = settings.PACKHOUSE_CDN_URL
    write_atomically(file, json.dumps(access, indent=2).encode() + b"\n", mode=0o600)


def _create_first_accounts() -> dict[str, str]:
    """Create an admin and an agent. Return the admin's name and password, and the agent's token."""
    password = secrets.token_urlsafe(18)
    admin = add_person(OPERATOR, "admin", password, approver=True, admin=True)
    agent = add_author(OPERATOR, "agent", prefixes=["*"])
    _, token = issue_token(OPERATOR, agent, days=MAX_DAYS)
    return {"username": admin.username, "password": password, "token": token}
