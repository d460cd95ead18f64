from packs.analysis.shortest_paths import ShortestPaths


def test_each_place_is_visited_once_by_its_quickest_way():
    roads = {"a": {"b": 5, "c": 1}, "b": {"a": 1}, "c": {"b": 2}, "island": {"a": 1}}
    search = ShortestPaths()
    search.add(0, "a", "a")
    visits = []
    for ticks, route in search:
        visits.append((ticks, route))
        for place, length in roads[route[-1]].items():
            search.add(ticks + length, place, route + place)
    assert visits == [(0, "a"), (1, "ac"), (3, "acb")]


def test_of_two_equal_ways_the_first_added_wins():
    search = ShortestPaths()
    search.add(1, "z", "first to z")
    search.add(1, "z", "a later way to z")
    search.add(1, "a", "first to a")
    assert list(search) == [(1, "first to z"), (1, "first to a")]
