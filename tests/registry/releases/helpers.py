"""Short ways through the release rules, and a strict reader of what they leave on the CDN."""

import itertools
import json
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

import pytest
from django.conf import settings
from django.utils import timezone

from packs.base.findings import Refusal
from packs.wire.dsse import Signed
from packs.wire.envelope import Envelope
from packs.wire.fields import sha256
from packs.wire.head import Head
from packs.wire.lists import Page, read_content_list, read_kill_list
from packs.wire.offers import BUCKETS, Device, usable_offers
from packs.wire.pack import Pack
from packs.wire.paths import asset_path, envelope_path, head_path, list_path, pack_path, root_path
from packs.wire.report import LoadReport
from packs.wire.root import Root
from registry.jobs.periodic import sweep
from registry.models import Channel, Uptime
from registry.publishing.publisher import publish_pending
from registry.releases.approving import approve
from registry.releases.internal_and_test import release_to_channel
from registry.releases.kills import kill
from registry.releases.limits import Limits, read_audience
from registry.releases.load_reports import take_report
from registry.releases.plans import Plan
from registry.releases.requesting import request_live
from registry.releases.review import review

EVERYONE = "100%"
DEVICES = [f"phone-{number}" for number in range(1000)]
_report_ids = itertools.count()


def ask(agent, *revisions, on_demand=False, **request):
    release_to_channel(agent, revisions, "test", on_demand=on_demand)
    return request_live(agent, revisions, **request)


def in_days(days):
    return timezone.now() + timedelta(days=days)


def limits(days=None, **audience):
    """An end in this many days, and an audience."""
    return Limits(until=days and in_days(days), audience=read_audience(**audience))


def approve_now(approver, release, plan=None):
    """Open the review page and approve at once."""
    release.refresh_from_db()
    return approve(
        approver, release, seen=review(release).fingerprint, plan=Plan.parse(plan) if plan else None
    )


def go_live(agent, approver, *revisions, plan=None, **request):
    """Through test, request and approval, and published. The default plan reaches a tenth of phones."""
    release = approve_now(approver, ask(agent, *revisions, **request), plan)
    publish_pending()
    release.refresh_from_db()
    return release


def kill_now(approver, revision, reason=""):
    return kill(approver, revision, confirm=revision.item.name, reason=reason)


def state_of(release):
    release.refresh_from_db()
    return release.state


@contextmanager
def refused(rule, saying=""):
    with pytest.raises(Refusal) as caught:
        yield
    assert {finding.rule for finding in caught.value.findings} == {rule}
    assert saying in str(caught.value)


def cdn_folder():
    return Path(settings.PACKHOUSE_STORAGE)


def cdn_file(path):
    data = (cdn_folder() / path).read_bytes()
    assert path[0] in "rh" or sha256(data) in path
    return data


@dataclass
class OnCdn:
    head: Head
    entries: dict
    killed: frozenset

    def offers(self, item):
        """Each as its revision's number and share."""
        offers = self.entries[item].offers if item in self.entries else ()
        return [(offer.revision, offer.share or BUCKETS) for offer in offers]

    def taken(self, device_id=None, *, api=1, platform="android", **told):
        """Item to the number of the revision that this device takes."""
        device = Device(id=device_id, platform=platform, api=api, **told)
        chosen = {
            item: usable_offers(entry, device, killed=self.killed) for item, entry in self.entries.items()
        }
        return {item: offers[0].revision for item, offers in chosen.items() if offers}


def on_cdn(channel="live"):
    """The channel as it is in the CDN's folder. Every file that its head leads to must be there, and verify."""
    data = cdn_file(head_path(Channel.named(channel).head_name))
    root = Root.trusted(cdn_file(root_path(1)))
    while root.number < _named_root(data):
        root = root.successor(cdn_file(root_path(root.number + 1)))
    head = Head.verify(data, root.keys["head"])
    assert head.channel == channel
    killed = read_kill_list(cdn_file(list_path(head.kills.hash)))
    pages = read_content_list(cdn_file(list_path(head.content.hash)))
    entries = {item: entry for page in pages for item, entry in Page(cdn_file(list_path(page.hash))).items()}
    for entry in entries.values():
        for listed in entry.offers:
            envelope = Envelope.verify(cdn_file(envelope_path(listed.envelope)), root)
            assert (envelope.item, envelope.pack) == (entry.item, listed.pack)
            assert channel != "live" or envelope.channel == "live"
            for pack in listed.closure:
                for asset in Pack.from_bytes(cdn_file(pack_path(pack))).asset_files():
                    cdn_file(asset_path(asset))
    return OnCdn(head, entries, killed)


def published(channel="live"):
    publish_pending()
    return on_cdn(channel)


def _named_root(head):
    return json.loads(Signed.from_bytes(head).payload)["root"]


def reached(item, revision, devices=DEVICES):
    """Those of the devices that take this revision on live."""
    live = published()
    return {device for device in devices if live.taken(device).get(item) == revision}


def add_uptime(**time):
    """What the heartbeat does in that time, without a beat for each second."""
    Uptime.objects.update_or_create(pk=1, defaults={"total": Uptime.read() + timedelta(**time)})


def let_pass(clock, **time):
    """Let time pass while the registry takes reports."""
    clock.shift(timedelta(**time))
    add_uptime(**time)


def after(clock, **time):
    """Let time pass, and the sweep run."""
    let_pass(clock, **time)
    sweep()


def report(revision, outcome, *, id=None, address="192.0.2.1", channel="live"):
    id = id or f"{next(_report_ids):032x}"
    sent = LoadReport(pack=revision.hash, id=id, outcome=outcome, channel=channel, platform="android", api=1)
    return take_report(sent, address=address)
