from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from registry.access.tokens import issue_token
from registry.releases.widening import widen
from tests.dashboard.pages import Visitor
from tests.dashboard.scenes import report

PROMETHEUS = "application/openmetrics-text;version=1.0.0;q=0.5,text/plain;version=0.0.4;q=0.3,*/*;q=0.2"


@pytest.fixture
def scrape(admin, agent):
    headers = {"Authorization": f"Bearer {issue_token(admin, agent.author)[1]}", "Accept": PROMETHEUS}

    def values():
        families = text_string_to_metric_families(Client().get("/metrics", headers=headers).content.decode())
        samples = (sample for family in families for sample in family.samples)
        return {
            " ".join([each.name.removeprefix("packhouse_"), *each.labels.values()]): each.value
            for each in samples
        }

    return values


def test_lag_grows_and_the_head_ages_while_nothing_publishes(scrape, approver, rolling):
    assert (scrape()["publisher_lag_seconds live"], scrape()["channel_published live"]) == (0, 1)
    widen(approver, rolling)
    with time_machine.travel(timezone.now() + timedelta(days=1)):
        later = scrape()
    assert later["publisher_lag_seconds live"] == pytest.approx(86_400, abs=60)
    assert later["head_expires_in_seconds live"] == pytest.approx(29 * 86_400, abs=60)
    assert later["channel_published live"] == 0


def test_counts_come_from_the_database(scrape, rolling):
    report(rolling, (7, 2))
    names = (
        "releases rolling",
        "releases held",
        "items map",
        "rollout_reports loaded",
        "rollout_reports failed",
    )
    assert [scrape()[name] for name in names] == [1, 0, 1, 7, 2]


def test_a_browser_gets_a_page(viewer, rolling):
    page = Visitor(viewer).open("/metrics")
    assert page.response["Content-Type"].startswith("text/html")
    assert "packhouse_publisher_lag_seconds" in page.text
