"""Real packs, and a registry that has something on every page."""

import io
import json
import wave
from dataclasses import replace
from datetime import timedelta
from functools import cache
from itertools import cycle

from django.utils import timezone
from PIL import Image

from packs.gate.run import run_gate
from packs.packing.opening import open_pack
from packs.wire.audience import Audience
from packs.wire.fields import sha256
from registry.access.authors import grant
from registry.access.profiles import current_profile
from registry.access.tokens import issue_token
from registry.models import (
    Channel,
    Event,
    Item,
    Kill,
    ListVersion,
    Member,
    Offer,
    Preview,
    Release,
    Revision,
    Tally,
)
from registry.pack_source import DatabasePacks
from registry.publishing.publisher import publish_pending
from registry.releases.approving import reject
from registry.releases.limits import Limits
from registry.releases.plans import DEFAULT_PLAN
from registry.releases.pull_back import pull_back_release
from registry.releases.rollouts import hold
from tests.registry.cast import make_author, revision_of, tiny_arena
from tests.registry.releases.helpers import EVERYONE, ask, go_live, kill_now
from tests.support.documents import content_of


def beep():
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(range(200)) * 8)
    return file.getvalue()


def arena(by, id="arena", *, ladder="4m", pins=(), assets=None, **keys):
    """A revision of the tiny arena, with the original's gate report. Each height of `ladder` is another pack."""
    document = tiny_arena(id=id, **keys)
    document["blocks"][3]["p"]["y1"] = ladder
    content = content_of(document, assets=assets, deps=[opened(pin) for pin in pins])
    return unchecked(by, content)


def unchecked(by, content):
    """A revision of any content, with the tiny arena's gate report."""
    return revision_of(by, content, replace(_arena_report(), item=content.item, pack=content.hash))


@cache
def _arena_report():
    return run_gate(content_of(tiny_arena()))


def draw_plainly():
    """Blank pictures under the real names, for tests that would only wait for the real ones."""
    file = io.BytesIO()
    Image.new("RGB", (32, 18), "teal").save(file, "PNG")
    Preview.objects.bulk_create(
        Preview(revision=revision, name=name, caption=name, media_type="image/png", data=file.getvalue())
        for revision in Revision.objects.filter(previewed=None)
        for name in ("thumbnail", "still", "animation")
    )
    Revision.objects.update(previewed=timezone.now())


def report(release, *hours):
    """Each hour is its loads and failures. The last is this one."""
    now = timezone.now().replace(minute=0, second=0, microsecond=0)
    for ago, (loads, failures) in enumerate(reversed(hours)):
        Tally.objects.create(
            offer=release.offers.first(),
            hour=now - timedelta(hours=ago),
            resumes=release.resumes,
            loads=loads,
            failures=failures,
        )


def empty_pages(admin):
    """Each page that needs no content, by name."""
    paths = {
        name: f"/{name}/" for name in ("releases", "calendar", "library", "channels", "kills", "account")
    }
    paths |= {name: f"/admin/{name}/" for name in ("people", "authors", "profiles", "keys", "restore")}
    return paths | {
        "home": "/",
        "calendar-phone": "/calendar/phone/",
        "channel": "/channels/live/",
        "events": "/events",
        "metrics": "/metrics",
        "enrol": "/account/enrol/",
        "person": f"/admin/people/{admin.person.pk}/",
    }


def busy_pages(agent, approver, admin, *, text=""):
    """Put a release in every state, and give each page by name. All that people write ends with `text`."""

    def make(id, **keys):
        return arena(agent, id, title=f"{id.replace('-', ' ').title()}{text}", **keys)

    first = make("old-quarry")
    go_live(agent, approver, first, plan=EVERYONE)
    version = ListVersion.objects.filter(channel="live").first()
    live = go_live(agent, approver, make("quarry-by-night", pins=[first]), plan=EVERYONE)
    update = make("old-quarry", ladder="5m", assets={"theme": beep()})
    evidence = {"ok": True, "summary": f"60 frames a second on the reference phone{text}"}
    Revision.objects.filter(pk=update.pk).update(evidence=json.dumps(evidence))
    rolling = go_live(agent, approver, make("rooftops"), name=f"Rooftops{text}")
    report(rolling, (40, 0), (170, 1), (260, 0), (310, 2), (220, 1), (90, 0))
    held = hold(approver, go_live(agent, approver, make("smelter")), f"Players fall through the floor{text}")
    report(held, (30, 0), (25, 9))
    pulled = go_live(agent, approver, make("harbour"))
    pull_back_release(approver, pulled, f"It went out a week early{text}")
    killed = make("sawmill")
    go_live(agent, approver, killed, plan=EVERYONE)
    kill_now(approver, killed, f"It crashes older phones{text}")
    in_germany = Limits(until=timezone.now() + timedelta(days=7), audience=Audience(regions=("DE",)))
    releases = {
        "live": live,
        "rolling": rolling,
        "held": held,
        "pulled": pulled,
        "scheduled": go_live(agent, approver, make("ice-rink"), starts=timezone.now() + timedelta(days=3)),
        "event": go_live(
            agent, approver, make("attic", ladder="5m"), plan="50%", limits=in_germany, name=f"Spooky{text}"
        ),
        "rejected": reject(approver, ask(agent, make("attic")), f"The ledge is too easy to hold{text}"),
        "review": ask(agent, update, name=f"A longer ladder{text}"),
        "season": ask(agent, make("pier"), make("belfry"), name=f"Winter season{text}"),
    }
    issue_token(admin, agent.author)
    grant(admin, Item.objects.get(name="map/old-quarry"), make_author("helper").author)
    publish_pending()
    return (
        empty_pages(admin)
        | {f"release-{name}": f"/releases/{release.pk}/" for name, release in releases.items()}
        | {
            "pack": f"/packs/{first.hash}/",
            "pack-update": f"/packs/{update.hash}/",
            "pack-killed": f"/packs/{killed.hash}/",
            "item": "/items/map/old-quarry/",
            "version": f"/channels/live/{version.version}/",
            "author": f"/admin/authors/{agent.author.pk}/",
        }
    )


def grow_catalogue(agent, approver, total):
    """Add items up to `total`, each with a release of its own. Rows are copied, as the rules would take minutes."""
    model = Revision.objects.first()
    names = [f"skin/filler-{number}" for number in range(total - Item.objects.count())]
    copied = {
        field: getattr(model, field) for field in ("size", "api", "sim_version", "passed", "author", "key")
    }
    items = Item.objects.bulk_create(Item(name=name, kind="skin", owner=agent.author) for name in names)
    revisions = Revision.objects.bulk_create(
        Revision(item=item, number=1, hash=sha256(item.name.encode()), title=item.name, **copied)
        for item in items
    )
    states = cycle(["full"] * 7 + ["rolling", "held", "waiting"])
    releases = Release.objects.bulk_create(
        Release(
            name=name, state=next(states), share=1000, plan=DEFAULT_PLAN.to_json(), requested_by=agent.author
        )
        for name in names
    )
    pairs = list(zip(revisions, releases, strict=True))
    Member.objects.bulk_create(
        Member(revision=each, release=release, required=False) for each, release in pairs
    )
    since = Channel.named("live").wanted
    Offer.objects.bulk_create(
        Offer(
            channel="live",
            revision=each,
            item=each.item,
            api=1,
            required=False,
            state=release.state,
            release=release,
            since=since,
        )
        for each, release in pairs
        if release.state != "waiting"
    )
    Kill.objects.bulk_create(
        Kill(hash=each.hash, revision=each, by=approver.name) for each in revisions[9::100]
    )
    Event.objects.bulk_create(Event(actor=agent.name, action="released", item=name) for name in names)


def opened(revision):
    return open_pack(revision.hash, profile=current_profile(), packs=DatabasePacks())
