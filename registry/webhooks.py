"""Sends webhook calls about events, signed as the Standard Webhooks specification says.

A notice is saved together with the change that it reports, and is deleted once it is delivered. So a crash
may repeat a call, but never loses one. A receiver recognises a repeat by its `webhook-id`.
"""

import base64
import hmac
import json
import logging
from collections.abc import Mapping
from contextlib import closing
from datetime import timedelta
from typing import Any

import urllib3
from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from packs.base.plain_text import escape_controls, one_line
from packs.system.network import Connections
from registry.chat_messages import chat_fields
from registry.jobs import Job, nudge
from registry.locks import job_lock
from registry.models import Channel, Event, Notice, Offer, Release

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10
FIRST_RETRY_DELAY = timedelta(seconds=30)
MAX_RETRY_DELAY = timedelta(hours=1)
# The delay has reached its maximum by then, and doubling it at every attempt would overflow a timedelta.
MAX_DOUBLINGS = 10
# About three days of retries.
MAX_ATTEMPTS = 80
MAX_NOTICES_PER_RUN = 100

_BASE64_SECRET_PREFIX = "whsec_"


def notify(event: Event) -> None:
    """Queue a webhook call about the event, if a webhook is configured."""
    if settings.PACKHOUSE_WEBHOOK_URL:
        _queue(event, more_data={}, after_published=0)


def notify_once_published(event: Event, release: Release, offers: QuerySet[Offer]) -> None:
    """Queue a call about a release that has started, widened or ended, and name the packs of these offers.

    It is sent only when the change is on the CDN, so a shop that then reads the catalogue sees the change.
    """
    if not settings.PACKHOUSE_WEBHOOK_URL:
        return
    packs = []
    for item, number, pack_hash in offers.order_by("id").values_list(
        "item__name", "revision__number", "revision__hash"
    ):
        packs.append({"item": item, "revision": number, "hash": pack_hash})
    more_data = {
        "packs": packs,
        "share": event.details.get("share", 0),
        "audience": release.audience,
        "until": release.until.isoformat() if release.until else None,
    }
    _queue(event, more_data, after_published=release.since)


def _queue(event: Event, more_data: Mapping[str, Any], after_published: int) -> None:
    """Save the notice of an event, and wake the job that sends it."""
    url = _dashboard_url(event)
    data = {
        "actor": one_line(event.actor),
        "summary": escape_controls(event.summary),
        "item": event.item or None,
        "pack": event.pack or None,
        "channel": event.channel or None,
        "release": event.release,
        "url": url,
        **more_data,
    }
    body = {"type": event.action, "timestamp": event.at.isoformat(), **chat_fields(event, url), "data": data}
    Notice.objects.create(body=json.dumps(body), after_published=after_published)
    nudge(Job.NOTIFY)


def deliver_pending() -> None:
    """Send the queued webhook calls that are due, unless another worker is already sending them."""
    if not settings.PACKHOUSE_WEBHOOK_URL:
        return
    # A slow receiver may block one worker, but never all of them: the same workers publish kills.
    with job_lock("webhooks", wait=False) as acquired:
        if acquired:
            _deliver_due_notices()


def signature(secret: str, webhook_id: str, timestamp: int, body: bytes) -> str:
    """Return the value of the `webhook-signature` header."""
    message = f"{webhook_id}.{timestamp}.".encode() + body
    digest = hmac.digest(_signing_key(secret), message, "sha256")
    return "v1," + base64.b64encode(digest).decode()


def can_sign(secret: str) -> bool:
    """Return whether the secret gives a signing key: it is neither empty nor malformed."""
    try:
        return bool(_signing_key(secret))
    except ValueError:
        return False


def _dashboard_url(event: Event) -> str:
    """Return the address of the event's release, or else of its pack, or else of the front page."""
    if event.release:
        return f"{settings.PACKHOUSE_URL}/releases/{event.release}/"
    if event.pack:
        return f"{settings.PACKHOUSE_URL}/packs/{event.pack}/"
    return f"{settings.PACKHOUSE_URL}/"


def _deliver_due_notices() -> None:
    """Send the notices that are due, oldest first, and stop at the first failure."""
    now = timezone.now()
    # A time further ahead than any retry was set before the clock jumped back.
    was_set_by_another_clock = Q(due__gt=now + 2 * MAX_RETRY_DELAY)
    sendable = Notice.objects.filter(after_published__lte=Channel.named("live").published)
    due_notices = sendable.filter(Q(due__lte=now) | was_set_by_another_clock).order_by("id")
    for notice in due_notices[:MAX_NOTICES_PER_RUN]:
        _schedule_retry(notice)
        error = _send(notice)
        if error is None or notice.attempts >= MAX_ATTEMPTS:
            notice.delete()
        if error:
            logger.warning("Attempt %d of webhook %s failed: %s", notice.attempts, notice, error)
            # The receiver is probably down, and each of the other notices would wait for the timeout.
            return


def _signing_key(secret: str) -> bytes:
    """Return the HMAC key for a secret. Raises `ValueError` if its base64 is malformed.

    A secret is `whsec_` followed by base64, as the specification's libraries expect, or else any text.
    """
    if not secret.startswith(_BASE64_SECRET_PREFIX):
        return secret.encode()
    encoded = secret.removeprefix(_BASE64_SECRET_PREFIX)
    return base64.b64decode(encoded + "==")


def _schedule_retry(notice: Notice) -> None:
    """Count an attempt and set the time of the next. This is done before sending, so it survives a crash."""
    doublings = min(notice.attempts, MAX_DOUBLINGS)
    delay = min(FIRST_RETRY_DELAY * 2**doublings, MAX_RETRY_DELAY)
    notice.due = timezone.now() + delay
    notice.attempts += 1
    notice.save(update_fields=["due", "attempts"])


def _send(notice: Notice) -> str | None:
    """Post the notice to the receiver. Return what went wrong, or None if it was delivered.

    The text never includes the URL, which may hold a secret.
    """
    secret = settings.PACKHOUSE_WEBHOOK_SECRET
    if not can_sign(secret):
        return "PACKHOUSE_WEBHOOK_SECRET is missing or malformed, and nothing is sent unsigned"
    body = notice.body.encode()
    timestamp = int(timezone.now().timestamp())
    headers = {
        "content-type": "application/json",
        "webhook-id": str(notice.uid),
        "webhook-timestamp": str(timestamp),
        "webhook-signature": signature(secret, str(notice.uid), timestamp, body),
    }
    try:
        with closing(Connections(timeout=TIMEOUT_SECONDS, retries=False)) as connections:
            response = connections.request(
                "POST", settings.PACKHOUSE_WEBHOOK_URL, body=body, headers=headers, preload_content=False
            )
            response.close()
    except urllib3.exceptions.HTTPError as error:
        return type(error).__name__
    if 200 <= response.status < 300:
        return None
    return f"the receiver answered {response.status}"
