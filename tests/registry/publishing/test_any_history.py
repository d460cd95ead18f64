"""Random histories of everything that people, agents, the timer and a crashing publisher can do."""

import shutil
from collections import defaultdict
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import product

from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from packs.base.findings import Refusal
from packs.wire.channels import CHANNELS, INCLUDED_CHANNELS
from packs.wire.offers import BUCKETS, Device, Skip, why_skipped
from registry.models import Channel, ListVersion, Offer, Recovery, Release
from registry.publishing.garbage_collection import collect
from registry.publishing.publisher import publish_pending
from registry.publishing.verifying import verify
from registry.releases.ending import end_now, extend
from registry.releases.internal_and_test import release_to_channel
from registry.releases.limits import Limits, read_audience
from registry.releases.plans import Plan
from registry.releases.pull_back import pull_back, pull_back_release
from registry.releases.rollback import roll_back
from registry.releases.rollouts import hold, resume
from registry.releases.timer import run_timer
from registry.releases.widening import widen
from tests.registry.cast import make_revision
from tests.registry.publishing.mishaps import crashing_after, lost_in_a_restore
from tests.registry.releases.helpers import approve_now, ask, cdn_folder, kill_now, let_pass, on_cdn

# Each may pin those before it.
ITEMS = ("skin/a", "film/b", "taunt/c")
PLANS = st.sampled_from(["10% for 24h, 100%", "100%", "1% for 2h, 50% for 24h, 100%"])
PHONES = {
    "untold": Device(id="phone", platform="android", api=2),
    "german": Device(id="phone", platform="android", api=2, region="DE", app_version="2.10"),
    "french": Device(id="phone", platform="ios", api=2, region="FR", app_version="2.2", tags=["vip"]),
    "american": Device(id="phone", platform="ios", api=2, region="US", app_version="2.3"),
}
# What an author types, by the phones that it is meant for.
AUDIENCES = {
    ("untold", "german", "french", "american"): {},
    ("german", "french"): {"regions": ["DE", "FR"]},
    ("german", "american"): {"app_version": ">=2.3"},
    ("french",): {"platforms": ["ios"], "tags": ["vip"]},
}
ALL_PHONES = next(iter(AUDIENCES))
# Counted back from the newest, as that is where most happens.
RECENT = st.integers(0, 3)


@dataclass(frozen=True)
class Terms:
    """What a request asks for. The times are in hours, and `lasts` counts from the start."""

    delay: int = 0
    lasts: int | None = None
    phones: tuple = ALL_PHONES
    preload: bool = False


LIMITED_TERMS = st.builds(
    Terms,
    delay=st.sampled_from([0, 0, 12]),
    lasts=st.sampled_from([3, 30, 100, None]),
    phones=st.sampled_from(list(AUDIENCES)),
    preload=st.booleans(),
)
TERMS = st.sampled_from([Terms(), Terms(), Terms(delay=12), Terms(delay=12, preload=True)]) | LIMITED_TERMS
EXPERIMENTS = st.sampled_from(["50%", "1% for 2h, 20%"])


@dataclass
class Leave:
    """A person's leave for a release to reach this share from this time, and to go on by the plan."""

    release_id: int
    plan: Plan
    share: int
    since: datetime

    def widest(self):
        share, left = self.share, timezone.now() - self.since
        if left < timedelta(0):
            return 0
        for stage, following in zip(self.plan.stages, self.plan.stages[1:], strict=False):
            if following.share > share and (left := left - stage.duration) >= timedelta(0):
                share = following.share
        return share


def pick(things, back):
    things = list(things)
    return things[-1 - back % len(things)]


def step(**strategies):
    """A rule, which may be refused. Then time passes, and the publisher idles, crashes, finishes or collects."""

    def decorate(action):
        def run(self, hours, publisher, **arguments):
            with suppress(Refusal):
                action(self, **arguments)
            let_pass(self.clock, hours=hours)
            run_timer()
            self.run_publisher(publisher)

        run.__name__ = action.__name__
        publishers = st.sampled_from(["finish", "idle", "collect"]) | st.integers(0, 30)
        return rule(hours=st.sampled_from([1, 2, 24]), publisher=publishers, **strategies)(run)

    return decorate


class History(RuleBasedStateMachine):
    def __init__(self, agent, approver, clock):
        super().__init__()
        self.agent, self.approver, self.clock = agent, approver, clock
        self.scope = ExitStack()
        self.scope.enter_context(lost_in_a_restore())
        self.revisions, self.killed, self.pulled, self.held = [], set(), set(), {}
        self.leaves = defaultdict(list)
        # By release id: what was asked for, and when it must be over.
        self.terms, self.ends = {}, {}
        self.had_ordinary = set()
        publish_pending()
        self.last = {channel: on_cdn(channel) for channel in CHANNELS}

    def teardown(self):
        self.scope.close()
        shutil.rmtree(cdn_folder())

    def upload(self, item, api, pins):
        newest = {r.item.name: r for r in self.revisions if r.item.name in ITEMS[: ITEMS.index(item)]}
        deps = list(newest.values())[-1:] if pins else []
        api = max([api, *(dep.api for dep in deps)])
        art = f"art {len(self.revisions) % 2}".encode()
        self.revisions.append(make_revision(self.agent, item, api=api, deps=deps, assets={"art": art}))
        return self.revisions[-1]

    def allow(self, release, share, since):
        for member in release.members.all():
            leave = Leave(release.id, Plan.from_json(release.plan), share, since)
            self.leaves[member.revision.hash].append(leave)

    def ask(self, revisions, terms):
        starts = timezone.now() + timedelta(hours=terms.delay)
        until = terms.lasts and starts + timedelta(hours=terms.lasts)
        limits = Limits(until=until, audience=read_audience(**AUDIENCES[terms.phones]))
        release = ask(self.agent, *revisions, starts=starts, limits=limits, preload=terms.preload)
        self.terms.setdefault(release.id, terms)
        self.ends.setdefault(release.id, until)
        return release

    def give_approval(self, release, plan):
        release = approve_now(self.approver, release, plan)
        self.allow(
            release, Plan.parse(plan).stages[0].share, max(release.starts or timezone.now(), timezone.now())
        )
        self.pulled -= {member.revision.hash for member in release.members.all()}
        self.held.pop(release.id, None)

    def release(self, back):
        return pick(Release.objects.order_by("id"), back)

    def run_publisher(self, how):
        if isinstance(how, int):
            with crashing_after(how):
                publish_pending()
        elif how != "idle":
            publish_pending()
        if how == "collect":
            collect(grace=timedelta(0), dry_run=False)
            assert (verify().findings, Recovery.pending()) == ([], None)

    @initialize(plan=PLANS, terms=LIMITED_TERMS)
    def a_first_season_and_an_event(self, plan, terms):
        self.give_approval(self.ask([self.upload(item, 1, True) for item in ITEMS], Terms()), plan)
        self.had_ordinary = set(ITEMS)
        self.give_approval(self.ask([self.upload(item, 1, True) for item in ITEMS[:2]], terms), "100%")

    @step(
        items=st.sets(st.sampled_from(ITEMS), min_size=1),
        api=st.sampled_from([1, 1, 2]),
        pins=st.booleans(),
        terms=TERMS,
        plan=st.none() | PLANS | PLANS | EXPERIMENTS,
    )
    def upload_and_ask(self, items, api, pins, terms, plan):
        revisions = [self.upload(item, api, pins) for item in ITEMS if item in items]
        release = self.ask(revisions, terms)
        if plan:
            self.give_approval(release, plan)

    @step(backs=st.sets(st.integers(0, 6), min_size=1, max_size=2), terms=TERMS, plan=PLANS)
    def ask_again(self, backs, terms, plan):
        self.give_approval(self.ask([pick(self.revisions, back) for back in backs], terms), plan)

    @step(terms=TERMS)
    def release_a_dependent(self, terms):
        self.give_approval(self.ask([self.upload(ITEMS[-1], 1, True)], terms), "100%")

    @step(back=RECENT, hours_more=st.sampled_from([None, 30]))
    def end_or_extend(self, back, hours_more):
        release = pick(
            [each for each in Release.objects.order_by("id") if each.limited] or [self.release(0)], back
        )
        if hours_more is None:
            end_now(self.approver, release)
            self.ends[release.id] = timezone.now()
        elif release.until:
            extend(self.approver, release, release.until + timedelta(hours=hours_more))
            self.ends[release.id] += timedelta(hours=hours_more)

    @step(back=RECENT, channel=st.sampled_from(["internal", "test"]))
    def release_to_testers(self, back, channel):
        release_to_channel(self.agent, [pick(self.revisions, back)], channel)

    @step(back=RECENT, plan=PLANS)
    def approve(self, back, plan):
        self.give_approval(self.release(back), plan)

    @step(back=RECENT, share=st.sampled_from([3000, BUCKETS]))
    def widen(self, back, share):
        self.allow(widen(self.approver, self.release(back), share), share, timezone.now())

    @step(back=RECENT)
    def hold_or_resume(self, back):
        release = self.release(back)
        if release.state == "rolling":
            self.held[release.id] = hold(self.approver, release).share
        elif release.state == "held":
            self.held.pop(resume(self.approver, release).id, None)

    @step(back=st.integers(0, 6), channel=st.sampled_from(["live", *CHANNELS]))
    def pull_back_a_pack(self, back, channel):
        pull_back(self.approver, revision := pick(self.revisions, back), channel)
        self.pulled |= {revision.hash} if channel == "live" else set()
        self.had_ordinary.clear()

    @step(back=RECENT)
    def pull_back_a_release(self, back):
        release = self.release(back)
        losses = pull_back_release(self.approver, release)
        # Pulling an event back can take an ordinary rollout of the same pack with it.
        if not all(loss.offer.limited for loss in losses):
            self.had_ordinary.clear()

    @step(back=st.integers(0, 6))
    def kill(self, back):
        kill_now(self.approver, revision := pick(self.revisions, back))
        self.killed |= {revision.hash, *(other.hash for other in revision.dependents.all())}
        self.had_ordinary.clear()

    @step(back=RECENT, channel=st.sampled_from(["live", "live", "test"]))
    def roll_back(self, back, channel):
        standing = Offer.objects.filter(state__in=Offer.STANDING).values_list("id", "share")
        before = dict(standing)
        roll_back(self.approver, pick(ListVersion.objects.filter(channel=channel).order_by("version"), back))
        assert all(share <= before[id] for id, share in standing.all())
        self.had_ordinary.clear()

    @invariant()
    def the_cdn_is_whole_and_only_moves_on(self):
        """`on_cdn` reads every file that the head leads to."""
        for channel in Channel.objects.all():
            last, now = self.last[channel.name], on_cdn(channel.name)
            assert now.head == last.head or now.head.seq > last.head.seq
            assert last.killed <= now.killed <= self.killed
            offers = [listed for entry in now.entries.values() for listed in entry.offers]
            if channel.name == "live":
                self.check_each_phones_leave(offers, is_newest_head=channel.is_published)
            if channel.is_published:
                barred = self.killed | (self.pulled if channel.name == "live" else set())
                assert now.killed == self.killed
                assert not any(barred.intersection(listed.closure) for listed in offers)
            self.last[channel.name] = now

    def check_each_phones_leave(self, offers, *, is_newest_head):
        """No phone is offered a pack outside an approved audience, before its start, or after its end."""
        for listed, name in product(offers, PHONES):
            skip = why_skipped(listed, PHONES[name])
            if skip is Skip.OUTSIDE_AUDIENCE:
                continue
            for pack in listed.closure:
                leaves = [leave for leave in self.leaves[pack] if name in self.terms[leave.release_id].phones]
                assert leaves, f"{name} is outside the audience"
                if is_newest_head:
                    leaves = [leave for leave in leaves if not self.is_over(leave.release_id)]
                    assert leaves, "it has ended"
                if skip is not Skip.NOT_STARTED:
                    assert max(leave.widest() for leave in leaves) >= (listed.share or BUCKETS), "it is early"
                elif pack == listed.pack:
                    assert any(self.terms[leave.release_id].preload for leave in leaves), "it is still secret"

    def is_over(self, release_id):
        return self.ends[release_id] is not None and self.ends[release_id] <= timezone.now()

    @invariant()
    def an_item_keeps_an_ordinary_offer_until_a_person_takes_it_away(self):
        if not Channel.named("live").is_published:
            return
        has_ordinary = set()
        for item, entry in on_cdn().entries.items():
            if any(listed.needs.keys() == {"api"} and listed.until is None for listed in entry.offers):
                has_ordinary.add(item)
        assert self.had_ordinary <= has_ordinary
        self.had_ordinary = has_ordinary

    @invariant()
    def nothing_offered_depends_on_a_killed_or_withdrawn_pack(self):
        offers = list(Offer.objects.select_related("revision").prefetch_related("revision__closure"))
        for each in offers:
            if each.state not in ("withdrawn", "superseded", "ended"):
                for pack in (each.revision, *each.revision.closure.all()):
                    states = {
                        o.state
                        for o in offers
                        if o.revision == pack and o.channel in INCLUDED_CHANNELS[each.channel]
                    }
                    assert pack.hash not in self.killed
                    assert states != {"withdrawn"}
                    assert each.channel != "live" or states - {"withdrawn", "ended"}

    @invariant()
    def a_held_rollout_does_not_widen(self):
        assert all(Release.objects.get(id=id).share <= share for id, share in self.held.items())


def test_the_invariants_hold_after_each_step(agent, approver, clock):
    run_state_machine_as_test(
        lambda: History(agent, approver, clock), settings=settings(max_examples=7, stateful_step_count=20)
    )
