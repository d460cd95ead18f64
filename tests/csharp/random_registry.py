"""Does random things to a real registry, by its release rules and its publisher."""

from contextlib import suppress
from datetime import timedelta

from packs.base.findings import Refusal
from registry.models import Controls, ListVersion, Release
from registry.publishing.garbage_collection import collect
from registry.publishing.publisher import publish_pending
from registry.releases.formula_switch import switch_formulas
from registry.releases.internal_and_test import release_to_channel
from registry.releases.pull_back import pull_back
from registry.releases.rollback import roll_back
from registry.releases.rollouts import hold, resume
from registry.releases.timer import run_timer
from registry.releases.widening import widen
from tests.packs.phone.publisher import noise
from tests.registry.cast import make_revision
from tests.registry.publishing.mishaps import crashing_after, rotate
from tests.registry.releases.helpers import approve_now, ask, kill_now, let_pass

REQUIRED = ("skin/a", "film/b")
ON_DEMAND = ("taunt/c", "map/d", "map/e", "map/f")
# Each may pin those before it.
ITEMS = REQUIRED + ON_DEMAND
ASSET_BYTES = 100_000


class RandomRegistry:
    def __init__(self, random, agent, approver, clock):
        self.random, self.agent, self.approver, self.clock = random, agent, approver, clock
        self.revisions = []
        for item in ITEMS:
            self.go_live(self.upload(item, api=1), "100%")
        publish_pending()

    def step(self):
        """Do one thing, which the rules may refuse. Then time passes, and the publisher runs. Return what was done."""
        weights = {
            self.release: 8,
            self.release_again: 1,
            self.release_to_test: 1,
            self.widen: 1,
            self.hold_or_resume: 2,
            self.pull_back: 2,
            self.kill: 2,
            self.roll_back: 1,
            self.switch_formulas: 1,
            self.rotate_a_key: 1,
        }
        [action] = self.random.choices(list(weights), list(weights.values()))
        with suppress(Refusal):
            action()
        let_pass(self.clock, hours=self.random.choice([1, 1, 24]))
        run_timer()
        self.publish()
        return action.__name__

    def publish(self):
        if self.random.random() < 0.15:
            with crashing_after(self.random.randrange(15)):
                publish_pending()
            return
        publish_pending()
        if self.random.random() < 0.15:
            collect(grace=timedelta(0), dry_run=False)

    def upload(self, item, api):
        """Make a revision. It may pin another, share its asset with others, and lack a platform."""
        earlier = [
            revision for revision in self.revisions if revision.item.name in ITEMS[: ITEMS.index(item)]
        ]
        deps = earlier[-1:] if self.random.random() < 0.25 else []
        platforms = self.random.choice([["*"], ["*"], ["*"], ["android", "ios"], ["*", "ios"], ["ios"]])
        art = {platform: noise(ASSET_BYTES, str(self.random.randrange(30))) for platform in platforms}
        api = max([api, *(dep.api for dep in deps)])
        self.revisions.append(make_revision(self.agent, item, api=api, deps=deps, assets={"art": art}))
        return self.revisions[-1]

    def upload_any(self):
        return self.upload(self.random.choice(ITEMS), api=self.random.choice([1, 1, 1, 2]))

    def recent_revision(self):
        return self.random.choice(self.revisions[-8:])

    def go_live(self, revision, plan):
        approve_now(self.approver, ask(self.agent, revision, on_demand=revision.item.name in ON_DEMAND), plan)

    def release(self):
        self.go_live(self.upload_any(), self.random.choice(["100%", "50% for 24h, 100%"]))

    def release_again(self):
        self.go_live(self.recent_revision(), "100%")

    def release_to_test(self):
        revision = self.upload_any()
        release_to_channel(self.agent, [revision], "test", on_demand=revision.item.name in ON_DEMAND)

    def widen(self):
        widen(self.approver, Release.objects.latest("id"), 8000)

    def hold_or_resume(self):
        for release in Release.objects.filter(state__in=Release.ROLLOUT).order_by("id"):
            if release.state == Release.State.HELD:
                resume(self.approver, release)
            else:
                hold(self.approver, release)

    def pull_back(self):
        pull_back(self.approver, self.recent_revision(), self.random.choice(["live", "live", "test"]))

    def kill(self):
        kill_now(self.approver, self.recent_revision())

    def roll_back(self):
        versions = ListVersion.objects.filter(channel="live").order_by("-version")[:4]
        roll_back(self.approver, self.random.choice(versions))

    def switch_formulas(self):
        switch_formulas(self.approver, on=not Controls.current().formulas)

    def rotate_a_key(self):
        rotate(self.random.choice(["head", "live", "test"]), revoke=self.random.random() < 0.7)
