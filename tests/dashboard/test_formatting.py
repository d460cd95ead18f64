from datetime import timedelta

import pytest

from dashboard import formatting
from registry.models import Revision


@pytest.mark.parametrize(
    ("seconds", "words"),
    [
        (0, "just now"),
        (20, "in 20 s"),
        (-90_000, "25 h ago"),
        (3590, "in 1 h"),
        (3 * 86_400 - 5, "in 3 days"),
    ],
)
def test_a_time_is_rounded_to_the_nearest_unit(seconds, words):
    assert formatting.format_relative_time(timedelta(seconds=seconds)).split() == words.split()


def test_a_download_is_that_of_the_heaviest_platform():
    sizes = [{"*": 1000}, {"android": 500, "ios": 200}, {"ios": 1_300_000}]
    assert formatting.format_size(
        formatting.largest_download(Revision(platform_bytes=each) for each in sizes)
    ).split() == [
        "1.3",
        "MB",
    ]
