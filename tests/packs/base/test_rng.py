from collections import Counter

from packs.base.rng import Stream, fnv1a


def test_fnv1a_gives_its_published_values():
    assert [fnv1a(text) for text in (b"", b"a", b"foobar")] == [
        0xCBF29CE484222325,
        0xAF63DC4C8601EC8C,
        0x85944171F73967E8,
    ]


def test_draws_are_even():
    stream = Stream.named(0, "map/arena", "dice")
    counts = Counter(stream.between(1, 6) for _ in range(12_000))
    assert sorted(counts) == [1, 2, 3, 4, 5, 6]
    assert all(1850 < count < 2150 for count in counts.values())


def test_the_first_draws_of_neighbouring_names_are_unrelated():
    tosses = [Stream.named(0, "map/arena", "coin", n).chance(5000) for n in range(4000)]
    assert 1880 < sum(tosses) < 2120
    assert 1880 < sum(tosses[n] == tosses[n - 1] for n in range(4000)) < 2120


def test_no_odds_never_win_and_full_odds_always_do():
    stream = Stream.named("odds")
    assert not any(stream.chance(0) for _ in range(500))
    assert all(stream.chance(10_000) for _ in range(500))
