"""A change that many packs make is shown once, and every pack's changes can still be read from the page."""

import random
import re

import pytest
from django.template.loader import render_to_string

from dashboard.views import release as release_view
from packs.review.diff import diff
from tests.dashboard.scenes import arena, unchecked
from tests.dashboard.test_any_difference import as_shown, change_at_random, long_document
from tests.registry.releases.helpers import EVERYONE, ask, go_live
from tests.support.documents import content_of


def groups_on(page):
    """The markup of each group."""
    card = (
        page.html.partition('id="changes"')[2].partition("</section>")[0].partition("New, or not compared")[0]
    )
    return card.split("change-group")[1:]


def lines_in(markup):
    return {as_shown(line) for line in re.findall(r"<li>(.*?)</li>", markup, re.DOTALL)}


def read_changes_of(pack, groups):
    """What a reader learns of one pack, from the groups' words alone."""
    lines = set()
    for group in groups:
        words = as_shown(group)
        is_named = str(pack) in words
        if "In all" in words or is_named != ("Not in" in words):
            lines |= lines_in(group)
    return lines


def test_forty_packs_with_one_change_show_it_once_with_the_exceptions(agent, approver, page_of):
    ids = [f"arena-{number:02}" for number in range(40)]
    go_live(agent, approver, *(arena(agent, id) for id in ids), plan=EVERYONE)
    packs = [arena(agent, id, ladder="3.5m") for id in ids[:38]]
    packs += [arena(agent, ids[38], ladder="3.5m", title="Odd"), arena(agent, ids[39], ladder="3m")]
    page = page_of(ask(agent, *packs, arena(agent, "newcomer")))
    assert page.text.count("is now 3.5m") == 1
    shared, retitled, lower = map(as_shown, groups_on(page))
    assert "In 39 of 41 packs" in shared
    assert "Not in map/arena-39 r2, map/newcomer r1." in shared
    assert "Only in map/arena-38 r2" in retitled
    assert '"Odd"' in retitled
    assert "Only in map/arena-39 r2" in lower
    assert "is now 3m" in lower
    assert "not compared with an earlier revision: map/newcomer r1" in as_shown(page.html)


def test_a_page_says_that_it_groups_only_its_own_packs(agent, approver, page_of, monkeypatch):
    monkeypatch.setattr(release_view, "_PACKS_PER_PAGE", 2)
    go_live(agent, approver, *(arena(agent, id) for id in "abc"), plan=EVERYONE)
    page = page_of(ask(agent, *(arena(agent, id, ladder="3m") for id in "abc")))
    assert "only the 2 packs on this page, of 3" in page.text


@pytest.mark.parametrize("seed", range(3))
def test_the_groups_tell_just_the_changes_of_each_pack(agent, approver, page_of, seed):
    chance = random.Random(seed)
    base = long_document(chance)
    common = change_at_random(base | {"title": "Shared"}, chance)
    edits = [common] * 3 + [change_at_random(common, chance) for _ in range(3)]
    edits += [change_at_random(base, chance) | {"title": title} for title in ("Few", "Few", "One")]
    olds = [content_of(base | {"id": f"map-{index}"}) for index in range(len(edits))]
    news = [content_of(edit | {"id": f"map-{index}"}) for index, edit in enumerate(edits)]
    go_live(agent, approver, *(unchecked(agent, old) for old in olds), plan=EVERYONE)
    packs = [unchecked(agent, new) for new in news]
    groups = groups_on(page_of(ask(agent, *packs)))

    every_line = set()
    for pack, old, new in zip(packs, olds, news, strict=True):
        lines = lines_in(render_to_string("dashboard/pack/changes.html", {"changes": diff(old, new).changes}))
        assert read_changes_of(pack, groups) == lines != set()
        every_line |= lines
    assert sum(len(lines_in(group)) for group in groups) == len(every_line)
