import pytest

from tests.registry.releases.helpers import published


@pytest.mark.parametrize("hidden_only", [False, True])
def test_the_form_as_it_stands_widens_to_everyone(rolling, page_of, hidden_only):
    assert (
        f"Widened to everyone: “{rolling}”" in page_of(rolling).submit("widen/", hidden_only=hidden_only).text
    )
    assert published().offers("map/arena") == [(1, 10_000)]


def test_it_can_stop_part_way(rolling, page_of):
    page_of(rolling).submit("widen/", percent="25")
    assert published().offers("map/arena") == [(1, 2500)]


@pytest.mark.parametrize("percent", ["0", "5", "101", "-1", "nan", "1e999", "half", "12.345"])
def test_a_share_that_is_not_wider_or_not_one_changes_nothing(rolling, page_of, percent):
    assert "Nothing was changed." in page_of(rolling).submit("widen/", percent=percent).text
    assert published().offers("map/arena") == [(1, 1000)]


def test_the_page_says_published_only_once_it_is(rolling, page_of):
    assert "Not published yet" in page_of(rolling).submit("widen/").text
    published()
    assert "Not published yet" not in page_of(rolling).text
