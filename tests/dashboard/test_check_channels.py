from registry.models import Channel
from registry.releases.widening import widen
from tests.dashboard.pages import Visitor
from tests.registry.releases.helpers import published


def test_home_says_published_only_when_the_cdn_has_it(approver, rolling):
    widen(approver, rolling)
    assert "Published" not in Visitor(approver).open("/").text
    published()
    assert Visitor(approver).open("/").text.count("Published") == 3


def test_a_failing_publisher_is_on_the_home_page_with_its_cause_one_tap_away(viewer, rolling):
    Channel.objects.filter(name="live").update(error="The bucket refused the key")
    home = Visitor(viewer).open("/")
    assert "Changes to live are not reaching phones" in home.text
    assert "The bucket refused the key" in home.follow("/channels/").text
