"""Gives a registry ten hours of history by the rules of release 1.0, and prints what a test must remember.

It runs on that release's code. Its argument is a content folder that holds `queued.json` and a game's profile.
"""

import json
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import django
import time_machine

django.setup()

from django.conf import settings  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django_otp.oath import totp  # noqa: E402
from studio_cli.context import Context  # noqa: E402

from dashboard import second_factor  # noqa: E402
from packs.wire.fields import sha256  # noqa: E402
from packs.wire.keys import PrivateKey  # noqa: E402
from packs.wire.offers import bucket  # noqa: E402
from registry import embedded, models  # noqa: E402
from registry.access import profiles, tokens  # noqa: E402
from registry.intake import receiving  # noqa: E402
from registry.policy import OPERATOR  # noqa: E402
from registry.releases import rollouts  # noqa: E402
from registry.signing.keyring import make_key  # noqa: E402
from studio_cli import uploading  # noqa: E402
from studio_cli.commands import publish  # noqa: E402
from tests.registry import cast  # noqa: E402
from tests.registry.releases import helpers  # noqa: E402

PLAN = "10% for 24h, 50% for 24h, 100%"
APP_KEY = b"an authenticator app"


class DirectClient:
    """Hands what `studio publish` sends to the registry's rules, with no server and no worker to check it."""

    def __init__(self, principal, token):
        self.principal, self.token = principal, token

    def upload(self, file_hash, data):
        receiving.store_blob(self.principal, file_hash, data)

    def send(self, method, path, value):
        if path == "blobs/missing/":
            return {"missing": receiving.missing_blobs(self.principal, value["hashes"])}
        return receiving.submit(self.token, value)


def set_up():
    if not settings.PACKHOUSE_PRODUCTION:
        embedded.prepare()
        return
    call_command("migrate", verbosity=0)
    root_key = PrivateKey(bytes.fromhex(sha256(b"offline")))
    keys = {"root": [root_key.public_key]}
    for role in ("head", "live", "test"):
        keys[role] = [make_key(Path(settings.PACKHOUSE_KEYS, f"{role}.pem")).public_key]
    embedded.install_root(OPERATOR, embedded.first_root(keys, threshold=1).sign(root_key))


def fill(clock, folder):
    set_up()
    agent = cast.make_author("writer")
    first = cast.make_person("first", approver=True, admin=True)
    second = cast.make_person("second", approver=True)
    _, recovery_codes = second_factor.confirm(first, first.person, APP_KEY.hex(), f"{totp(APP_KEY):06}")
    second_factor.verify(first.person, recovery_codes[0])
    token, secret = tokens.issue_token(OPERATOR, agent.author)
    revoked, revoked_secret = tokens.issue_token(OPERATOR, agent.author)
    tokens.revoke_token(OPERATOR, revoked)
    documents, _ = publish.load_documents(Context(), [folder / "queued.json"])
    profiles.install_profile(first, documents[0].content.profile.source)

    def release(item, plan, approvers=(first, second), **request):
        asked = helpers.ask(agent, cast.make_revision(agent, item), name=item, **request)
        for approver in approvers:
            helpers.approve_now(approver, asked, plan)
        helpers.published()
        asked.refresh_from_db()
        return asked

    for item in ("map/rolling", "map/held", "map/killed"):
        release(item, "100%")
    rolling, held = release("map/rolling", PLAN), release("map/held", PLAN)
    killed = release("map/killed", "100%").members.get().revision
    release("map/scheduled", "100%", starts=datetime.now(UTC) + timedelta(hours=12))
    release("map/waiting", "100%", approvers=[first])
    helpers.after(clock, hours=4)
    rollouts.hold(first, held, "It looks wrong")
    helpers.kill_now(first, killed, "It crashes")
    helpers.published()
    helpers.after(clock, hours=6)
    helpers.report(rolling.members.get().revision, "loaded")

    key = cast.private_key_of(agent.author)
    token.key = agent.author.keys.get()
    token.save()
    [gated] = publish.gate_documents(Context(), documents)
    submission = uploading._send(DirectClient(agent, token), key, gated)
    assert submission.state == "queued"
    return {
        "password": cast.PASSWORD,
        "app_key": APP_KEY.hex(),
        "recovery_codes": recovery_codes,
        "token": secret,
        "revoked_token": revoked_secret,
        "submission": submission.hash,
        "queued_pack": submission.pack,
        "profile": models.EngineProfile.objects.get().hash,
        "killed": killed.hash,
        "tenth": sorted(helpers.reached("map/rolling", 2)),
        "half": sorted(device for device in helpers.DEVICES if bucket(rolling.salt, device) < 5000),
        "held_tenth": sorted(helpers.reached("map/held", 2)),
        "webhooks": [json.loads(notice.body) for notice in models.Notice.objects.order_by("id")],
    }


with time_machine.travel(datetime.now(UTC) - timedelta(hours=10)) as ten_hours_ago:
    print(json.dumps(fill(ten_hours_ago, Path(sys.argv[1]))))
