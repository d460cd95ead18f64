from registry.releases.widening import widen
from tests.dashboard.pages import Visitor
from tests.registry.releases.helpers import report, state_of


def send(release, outcome, count):
    for _ in range(count):
        report(release.members.get().revision, outcome)


def test_an_approver_overrules_false_failures_and_can_then_widen(rolling, page_of):
    assert page_of(rolling).form("overrule/") is None
    send(rolling, "failed", 5)
    assert page_of(rolling).submit("overrule/", reason=" ").status == 400
    page = page_of(rolling).submit("overrule/", reason="Our own fleet sent them")
    assert "These reports are overruled" in page.text
    assert "Our own fleet sent them" in page.text
    send(rolling, "failed", 5)
    page.submit("widen/")
    assert state_of(rolling) == "full"


def test_a_viewer_is_not_offered_to_overrule(rolling, viewer):
    send(rolling, "failed", 5)
    assert Visitor(viewer).open(f"/releases/{rolling.pk}/").form("overrule/") is None


def test_the_page_says_how_many_good_loads_do_not_count(rolling, page_of):
    send(rolling, "loaded", 23)
    assert "3 of the good loads came from very few addresses" in page_of(rolling).text


def test_the_home_page_and_the_metrics_show_a_failing_release_that_everyone_has(rolling, approver):
    widen(approver, rolling)
    visitor = Visitor(approver)
    assert "Phones fail to load" not in visitor.open("/").text
    send(rolling, "failed", 5)
    assert f"Phones fail to load a release that everyone has: {rolling}" in visitor.open("/").text
    metrics = visitor.client.get("/metrics", HTTP_ACCEPT="text/plain").content.decode()
    assert "\npackhouse_releases_failing 1" in metrics
