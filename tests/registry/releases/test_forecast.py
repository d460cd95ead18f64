"""The forecast says what the timer then does."""

import random
from contextlib import suppress
from datetime import timedelta

import pytest
from django.utils import timezone

from packs.base.findings import Refusal
from packs.wire.audience import EVERYONE as ALL_PHONES
from packs.wire.audience import Audience
from registry.models import Event, Item
from registry.publishing.entries import draft_entries
from registry.releases.forecast import Forecast
from registry.releases.limits import Limits
from registry.releases.rollouts import hold
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import EVERYONE, after, go_live, published

ITEMS = ("map/one", "map/two")
HOUR = timedelta(hours=1)
ACTION_BY_EVENT = {"started": "starts", "widened": "widens", "ended": "ends"}


def as_phones_see(entry):
    return [(each.revision, each.share, each.needs, each.until) for each in entry.offers] if entry else []


def foreseen_at(forecast, moment):
    items = list(Item.objects.all())
    offers = forecast.offers_at(moment, [item.id for item in items])
    return draft_entries({item.name: offers[item.id] for item in items})


def approve_something(draw, agent, approver, item):
    """Each time is a whole hour away, so a sweep in the middle of each hour is never close to one."""
    now = timezone.now()
    delay = draw.choice([0, 1, 2, 3, 4])
    until = draw.choice([None, None, now + (delay + draw.randint(1, 4)) * HOUR])
    audience = draw.choice([ALL_PHONES, ALL_PHONES, Audience(regions=("DE",))])
    plans = [EVERYONE, "10% for 1h, 100%", "10% for 2h, 50% for 1h, 100%"] + ["25%"] * bool(until)
    with suppress(Refusal):
        go_live(
            agent,
            approver,
            make_revision(agent, item),
            plan=draw.choice(plans),
            starts=now + delay * HOUR if delay else None,
            limits=Limits(until=until, audience=audience),
            preload=bool(delay) and draw.random() < 0.3,
        )


@pytest.mark.parametrize("seed", range(6))
def test_each_later_list_and_event_is_the_one_foreseen(seed, agent, approver, clock):
    draw = random.Random(seed)
    for item in draw.choices(ITEMS, k=6):
        approve_something(draw, agent, approver, item)
    forecast = Forecast()
    changes = sorted((each.release.id, each.action, each.share) for each in forecast.changes())
    assert changes
    lists = [foreseen_at(forecast, forecast.now + (hour + 0.5) * HOUR) for hour in range(1, 9)]
    last_event = Event.objects.latest("id")

    for foreseen in lists:
        # A stage's clock starts at the sweep that publishes it, so each sweep comes a little after the hour.
        after(clock, hours=1, seconds=30)
        live = published().entries
        for item, entry in foreseen.items():
            assert as_phones_see(live.get(item)) == as_phones_see(entry)
    events = Event.objects.filter(id__gt=last_event.id, action__in=ACTION_BY_EVENT)
    happened = [(each.release, ACTION_BY_EVENT[each.action], each.details.get("share", 0)) for each in events]
    assert sorted(happened) == changes


def test_a_held_rollout_is_foreseen_to_end_and_never_to_widen(agent, approver):
    until = timezone.now() + timedelta(days=7)
    hold(approver, go_live(agent, approver, make_revision(agent), limits=Limits(until=until)))
    assert [(each.action, each.at) for each in Forecast().changes()] == [("ends", until)]


def test_a_scheduled_fix_is_foreseen_with_the_salt_that_it_will_take(agent, approver, clock):
    go_live(agent, approver, make_revision(agent))
    go_live(agent, approver, make_revision(agent), starts=timezone.now() + HOUR)
    [foreseen] = foreseen_at(Forecast(), timezone.now() + 2 * HOUR)["map/arena"].offers
    after(clock, hours=2)
    [listed] = published().entries["map/arena"].offers
    assert (foreseen.revision, foreseen.salt) == (listed.revision, listed.salt)
