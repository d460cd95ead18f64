"""Random histories of everything that people, agents, the timer and a crashing publisher can do."""

import shutil
from collections import defaultdict
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from packs.base.findings import Refusal
from packs.wire.channels import CHANNELS, INCLUDED_CHANNELS
from packs.wire.offers import BUCKETS
from registry.models import Channel, ListVersion, Offer, Recovery, Release
from registry.publishing.garbage_collection import collect
from registry.publishing.publisher import publish_pending
from registry.publishing.verifying import verify
from registry.releases.internal_and_test import release_to_channel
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
# Counted back from the newest, as that is where most happens.
RECENT = st.integers(0, 3)


@dataclass
class Leave:
    """A person's leave for a release to reach this share from this time, and to go on by the plan."""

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
            self.leaves[member.revision.hash].append(Leave(Plan.from_json(release.plan), share, since))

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

    @initialize(plan=PLANS)
    def a_first_season(self, plan):
        self.give_approval(ask(self.agent, *(self.upload(item, 1, True) for item in ITEMS)), plan)

    @step(
        items=st.sets(st.sampled_from(ITEMS), min_size=1),
        api=st.sampled_from([1, 1, 2]),
        pins=st.booleans(),
        delay=st.sampled_from([0, 0, 12]),
        plan=st.none() | PLANS | PLANS,
    )
    def upload_and_ask(self, items, api, pins, delay, plan):
        revisions = [self.upload(item, api, pins) for item in ITEMS if item in items]
        release = ask(self.agent, *revisions, starts=timezone.now() + timedelta(hours=delay))
        if plan:
            self.give_approval(release, plan)

    @step(backs=st.sets(st.integers(0, 6), min_size=1, max_size=2), plan=PLANS)
    def ask_again(self, backs, plan):
        self.give_approval(ask(self.agent, *(pick(self.revisions, back) for back in backs)), plan)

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

    @step(back=RECENT)
    def pull_back_a_release(self, back):
        pull_back_release(self.approver, self.release(back))

    @step(back=st.integers(0, 6))
    def kill(self, back):
        kill_now(self.approver, revision := pick(self.revisions, back))
        self.killed |= {revision.hash, *(other.hash for other in revision.dependents.all())}

    @step(back=RECENT, channel=st.sampled_from(["live", "live", "test"]))
    def roll_back(self, back, channel):
        standing = Offer.objects.filter(state__in=Offer.STANDING).values_list("id", "share")
        before = dict(standing)
        roll_back(self.approver, pick(ListVersion.objects.filter(channel=channel).order_by("version"), back))
        assert all(share <= before[id] for id, share in standing.all())

    @invariant()
    def the_cdn_is_whole_and_only_moves_on(self):
        """`on_cdn` reads every file that the head leads to."""
        for channel in Channel.objects.all():
            last, now = self.last[channel.name], on_cdn(channel.name)
            assert now.head == last.head or now.head.seq > last.head.seq
            assert last.killed <= now.killed <= self.killed
            offers = [listed for entry in now.entries.values() for listed in entry.offers]
            if channel.name == "live":
                for listed in offers:
                    assert all(self.widest(pack) >= (listed.share or BUCKETS) for pack in listed.closure)
            if channel.is_published:
                barred = self.killed | (self.pulled if channel.name == "live" else set())
                assert now.killed == self.killed
                assert not any(barred.intersection(listed.closure) for listed in offers)
            self.last[channel.name] = now

    @invariant()
    def nothing_offered_depends_on_a_killed_or_withdrawn_pack(self):
        offers = list(Offer.objects.select_related("revision").prefetch_related("revision__closure"))
        for each in offers:
            if each.state not in ("withdrawn", "superseded"):
                for pack in (each.revision, *each.revision.closure.all()):
                    states = {
                        o.state
                        for o in offers
                        if o.revision == pack and o.channel in INCLUDED_CHANNELS[each.channel]
                    }
                    assert pack.hash not in self.killed
                    assert states != {"withdrawn"}

    @invariant()
    def a_held_rollout_does_not_widen(self):
        assert all(Release.objects.get(id=id).share <= share for id, share in self.held.items())

    def widest(self, pack):
        return max((leave.widest() for leave in self.leaves[pack]), default=0)


def test_the_invariants_hold_after_each_step(agent, approver, clock):
    run_state_machine_as_test(
        lambda: History(agent, approver, clock), settings=settings(max_examples=7, stateful_step_count=20)
    )
