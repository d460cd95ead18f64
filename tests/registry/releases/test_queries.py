from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from registry import history, queries
from registry.jobs.periodic import sweep
from registry.models import ListVersion, Revision
from registry.publishing.publisher import publish_pending
from registry.releases.internal_and_test import release_to_channel
from registry.releases.kills import preview_kill
from registry.releases.load_reports import release_health
from registry.releases.pull_back import preview_release_pull_back, pull_back
from registry.releases.review import review
from registry.releases.revision_status import statuses
from registry.releases.rollback import preview_rollback
from registry.releases.rollouts import hold
from registry.releases.widening import progress
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import EVERYONE, approve_now, ask, go_live, kill_now, on_cdn


def test_one_word_says_where_each_revision_stands(agent, approver):
    def pack(word, item=None):
        packs[word] = make_revision(agent, f"map/{item or word}")
        return packs[word]

    packs = {}
    pack("uploaded")
    release_to_channel(agent, [pack("internal")], "internal")
    release_to_channel(agent, [pack("test")], "test")
    ask(agent, pack("waiting"))
    go_live(agent, approver, pack("scheduled"), starts=timezone.now() + timedelta(days=1))
    go_live(agent, approver, pack("replaced", "live"), plan=EVERYONE)
    go_live(agent, approver, pack("live"), plan=EVERYONE)
    go_live(agent, approver, pack("superseded", "rolling"))
    go_live(agent, approver, pack("rolling"), pack("withdrawn"), pack("killed"))
    hold(approver, go_live(agent, approver, pack("held")))
    pull_back(approver, packs["withdrawn"], "live")
    kill_now(approver, packs["killed"])
    assert [status.state for status in statuses(list(packs.values()))] == list(packs)


def test_an_items_history_has_its_seasons_events_and_not_its_neighbours(agent, approver):
    arena, other = make_revision(agent), make_revision(agent, "map/other")
    go_live(agent, approver, arena, other)
    pull_back(approver, other, "live")
    assert [event.action for event in history.of_item(arena.item)] == [
        "started",
        "approved",
        "requested",
        "released",
    ]


def test_reverse_dependencies_and_stale_pins(agent):
    skin = make_revision(agent, "skin/gold")
    film = make_revision(agent, "film/shine", deps=[skin])
    taunt = make_revision(agent, "taunt/bow", deps=[film])
    assert list(queries.dependents(skin.item)) == [film, taunt]
    assert queries.stale_pins(skin.item) == []
    newer = make_revision(agent, "skin/gold")
    assert queries.stale_pins(skin.item) == [(film, skin)]
    make_revision(agent, "film/shine", deps=[newer])
    assert queries.stale_pins(skin.item) == []


def test_the_catalogue_and_the_word_published_follow_the_cdn(agent):
    publish_pending()
    release_to_channel(agent, [make_revision(agent)], "test")
    assert (queries.channel("test").is_published, queries.catalogue("test")) == (False, [])
    assert queries.channel("live").is_published
    publish_pending()
    assert queries.channel("test").is_published
    assert (
        queries.catalogue("test")
        == [queries.entry("test", "map/arena")]
        == list(on_cdn("test").entries.values())
    )


def test_no_rule_or_query_asks_more_of_a_larger_catalogue(agent, approver, monkeypatch):
    def one_of_everything(name):
        skin = make_revision(agent, f"skin/{name}", assets={"art": name.encode()})
        film = make_revision(agent, f"film/{name}", deps=[skin])
        version = ListVersion.objects.filter(channel="live").first()
        with CaptureQueriesContext(connection) as asked:
            release = approve_now(approver, ask(agent, skin, film))
            sweep()
            review(release), progress(release), release_health(release), queries.catalogue("live")
            preview_kill(skin), preview_release_pull_back(release), preview_rollback(version)
            [str(status.state) for status in statuses(list(Revision.objects.all()))]
            list(history.of_item(skin.item)), list(queries.dependents(skin.item))
            kill_now(approver, skin)
            sweep()
        return len(asked)

    def grow(numbers):
        go_live(agent, approver, *(make_revision(agent, f"map/{n}") for n in numbers), plan=EVERYONE)

    monkeypatch.setattr("registry.publishing.lists.PAGE_ITEMS", 8)
    grow(range(4))
    among_few = one_of_everything("first")
    grow(range(4, 66))
    assert one_of_everything("second") == among_few
