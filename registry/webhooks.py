"""Telling people what happened, by a webhook that is signed as the Standard Webhooks specification says.

A notice is written with the change that it tells of and deleted once it is delivered, so a crash may repeat
one and never loses one. A receiver tells a repeat by its `webhook-id`.
"""

import base64
import hmac
import html
import json
import logging
from datetime import timedelta

import urllib3
from django.conf import settings
from django.utils import timezone

from registry.jobs import Job, nudge
from registry.locks import exclusive
from registry.models import Event, Notice

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10
FIRST_RETRY = timedelta(seconds=30)
MAX_RETRY_DELAY = timedelta(hours=1)
# About three days of retries.
MAX_ATTEMPTS = 80
NOTICES_A_TURN = 100


def notify(event: Event) -> None:
    if not settings.PACKHOUSE_WEBHOOK_URL:
        return
    page = f"releases/{event.release}/" if event.release else f"packs/{event.pack}/" if event.pack else ""
    url = f"{settings.PACKHOUSE_URL}/{page}"
    data = {
        "actor": event.actor,
        "summary": event.summary,
        "item": event.item or None,
        "pack": event.pack or None,
        "channel": event.channel or None,
        "release": event.release,
        "url": url,
    }
    # Chat services show `text`, and read these three characters as markup for links and mentions.
    text = html.escape(f"{event} {url}", quote=False)
    body = {"type": event.action, "timestamp": event.at.isoformat(), "text": text, "data": data}
    Notice.objects.create(body=json.dumps(body))
    nudge(Job.NOTIFY)


def deliver_pending() -> None:
    if not settings.PACKHOUSE_WEBHOOK_URL:
        return
    # A slow receiver may hold one worker, and never all of those that also send out kills.
    with exclusive("webhooks", wait=False) as mine:
        if mine:
            _deliver_due()


def _deliver_due() -> None:
    for notice in Notice.objects.filter(due__lte=timezone.now()).order_by("id")[:NOTICES_A_TURN]:
        _book_retry(notice)
        problem = _post(notice)
        if problem is None or notice.attempts >= MAX_ATTEMPTS:
            notice.delete()
        if problem:
            logger.warning("Attempt %d of webhook %s failed: %s", notice.attempts, notice, problem)
            # The receiver is likely down for the rest too, and each would wait out the timeout.
            return


def signature(secret: str, id: str, timestamp: int, body: bytes) -> str:
    digest = hmac.digest(_key(secret), f"{id}.{timestamp}.".encode() + body, "sha256")
    return "v1," + base64.b64encode(digest).decode()


def can_sign(secret: str) -> bool:
    try:
        return bool(_key(secret))
    except ValueError:
        return False


def _key(secret: str) -> bytes:
    """A secret is `whsec_` and base64, as the specification's libraries expect, or else any text."""
    encoded = secret.removeprefix("whsec_")
    return secret.encode() if encoded == secret else base64.b64decode(encoded + "==")


def _book_retry(notice: Notice) -> None:
    """It is booked before the attempt, so that it outlasts a crash."""
    notice.due = timezone.now() + min(FIRST_RETRY * 2 ** min(notice.attempts, 10), MAX_RETRY_DELAY)
    notice.attempts += 1
    notice.save(update_fields=["due", "attempts"])


def _post(notice: Notice) -> str | None:
    """What went wrong, if anything, in words that leave out the URL: it may hold a secret."""
    if not can_sign(settings.PACKHOUSE_WEBHOOK_SECRET):
        return "PACKHOUSE_WEBHOOK_SECRET is missing or malformed, and nothing is sent unsigned"
    body, timestamp = notice.body.encode(), int(timezone.now().timestamp())
    headers = {
        "content-type": "application/json",
        "webhook-id": str(notice.uid),
        "webhook-timestamp": str(timestamp),
        "webhook-signature": signature(settings.PACKHOUSE_WEBHOOK_SECRET, str(notice.uid), timestamp, body),
    }
    try:
        with urllib3.PoolManager(timeout=TIMEOUT_SECONDS, retries=False) as pool:
            answer = pool.request(
                "POST", settings.PACKHOUSE_WEBHOOK_URL, body=body, headers=headers, preload_content=False
            )
            answer.close()
    except urllib3.exceptions.HTTPError as error:
        return type(error).__name__
    return None if 200 <= answer.status < 300 else f"the receiver answered {answer.status}"
