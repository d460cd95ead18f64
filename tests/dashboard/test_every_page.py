"""What must hold of every route and page, so that a new one is held to it too."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from dashboard import urls
from dashboard.middleware import POLICY
from packs.base.findings import Finding
from packs.gate.report import Check, Report
from registry.access.tokens import issue_token
from registry.models import Event, Item, Revision
from registry.releases.review import review
from tests.dashboard.pages import Visitor
from tests.dashboard.scenes import busy_pages, draw_plainly, grow_catalogue
from tests.registry.cast import make_person, revision_of, tiny_arena
from tests.support.documents import content_of, findings_of

MARKUP = "\"'></title></textarea><marquee>x</marquee>&amp;"
OPEN_TO_ALL = {"login", "logout"}


def routes(release):
    values = {"id": release.pk, "hash": Revision.objects.first().hash, "asset": "0" * 64, "number": 1}
    names = {"_ItemConverter": "map/arena", "_ChannelConverter": "live", "SlugConverter": "still"}
    for route in urls.urlpatterns:
        wanted = route.pattern.converters
        arguments = {key: values.get(key) or names[type(wanted[key]).__name__] for key in wanted}
        yield route.name, reverse(f"dashboard:{route.name}", kwargs=arguments)


@pytest.fixture
def owner(root):
    return make_person("owner", approver=True, admin=True)


def test_a_visitor_is_sent_to_sign_in(rolling):
    for name, path in routes(rolling):
        if name not in OPEN_TO_ALL:
            assert Visitor().open(path).path == "/login/", path


def test_a_token_opens_only_events_and_metrics(rolling, admin, agent):
    program = Client(headers={"Authorization": f"Bearer {issue_token(admin, agent.author)[1]}"})
    opened = {name for name, path in routes(rolling) if program.get(path).status_code == 200}
    assert opened == {"login", "events", "metrics"}


def test_no_form_is_taken_without_its_csrf_token(rolling, owner):
    client = Visitor(owner).client
    for _, path in routes(rolling):
        answer = client.post(path)
        assert (answer.status_code, b"The form has expired" in answer.content) == (403, True), path


def test_opening_a_forms_address_changes_nothing(rolling, owner):
    before, visitor = Event.objects.count(), Visitor(owner)
    assert {visitor.client.get(path).status_code for _, path in routes(rolling)} == {200, 302, 404, 405}
    assert Event.objects.count() == before


def test_a_viewer_changes_nothing_by_any_form(rolling, viewer):
    before = Event.objects.count()
    values = {"seen": review(rolling).fingerprint, "confirm": "map/arena", "reason": "why", "to": "off"}
    values |= {"name": "new", "author": "agent", "days": 1, "id": 1}
    for _, path in routes(rolling):
        if not path.startswith(("/log", "/account/")):
            assert Visitor(viewer).post(path, **values).status in (403, 405), path
    assert Event.objects.count() == before


def test_admin_pages_are_for_admins(rolling, approver):
    for _, path in routes(rolling):
        if path.startswith("/admin/"):
            assert Visitor(approver).open(path).status == 403, path


def test_pages_and_errors_carry_the_policy_and_the_cdn_does_not(rolling, viewer):
    client = Visitor(viewer).client
    assert "default-src 'none'" in POLICY and "unsafe" not in POLICY and "script" not in POLICY
    for path in ("/", "/login/", "/nowhere", "/admin/people/"):
        assert client.get(path)["Content-Security-Policy"] == POLICY
    assert "Content-Security-Policy" not in client.get("/cdn/h/live.json")


@pytest.mark.parametrize(
    "path", ["/releases/7/", f"/releases/{'9' * 30}/", f"/packs/{'0' * 64}/", "/items/a/%00/"]
)
def test_what_does_not_exist_is_a_page_that_says_so(viewer, path):
    page = Visitor(viewer).open(path)
    assert (page.status, "There is no such page" in page.text) == (404, True)


def test_no_link_is_broken_and_none_leaves_the_site(agent, approver, owner):
    visitor, pages = Visitor(owner), busy_pages(agent, approver, owner)
    draw_plainly()
    links = {
        link for path in pages.values() for page in [visitor.open(path)] for link in page.links + page.images
    }
    assert not [link for link in links if re.match("(https?:)?//", link)]
    assert {link for link in links if link[0] == "/" and visitor.client.get(link).status_code != 200} == set()


def test_markup_stays_text_on_every_page(agent, approver, owner):
    visitor, pages = Visitor(owner), busy_pages(agent, approver, owner, text=MARKUP)
    draw_plainly()
    shown = {name: visitor.open(f"{path}?q=&actor=") for name, path in pages.items()}
    shown["typed"] = shown["release-review"].submit("approve/", own_plan=MARKUP, reason=MARKUP)
    shown["confirm"] = shown["pack"].submit("kill/", confirm=MARKUP, reason=MARKUP)
    shown["search"] = visitor.open(f"/library/?q={MARKUP}")
    shown["filter"] = visitor.open(f"/events?actor={MARKUP}")
    assert [name for name, page in shown.items() if "marquee" in page.tags] == []
    written = [name for name in shown if name.startswith(("release", "pack"))]
    for name in (*written, "home", "library", "item", "events", "kills"):
        assert MARKUP in shown[name].text, name


def test_markup_in_a_block_id_never_becomes_a_pack():
    document = tiny_arena()
    document["blocks"][1]["id"] = MARKUP
    assert [finding.path for finding in findings_of(document)] == ["/blocks/1/id"]


def test_markup_in_a_gate_report_stays_text(agent, viewer):
    content = content_of(tiny_arena())
    finding = Finding(rule="any", found=MARKUP, hint=MARKUP, path=MARKUP)
    check = Check.of(MARKUP, MARKUP, [finding], [{MARKUP: MARKUP}])
    report = Report(
        item=content.item, pack=content.hash, gate_version=1, checks=(check,), not_modelled=(MARKUP,)
    )
    page = Visitor(viewer).open(f"/packs/{revision_of(agent, content, report).hash}/")
    assert (page.text.count(MARKUP), "marquee" in page.tags) == (8, False)


def test_no_page_makes_more_queries_with_10000_items_than_with_10(agent, approver, owner):
    visitor, pages = Visitor(owner), busy_pages(agent, approver, owner)

    def queries(path):
        visitor.client.get(path)
        with CaptureQueriesContext(connection) as made:
            assert visitor.client.get(path).status_code == 200
        return len(made)

    assert Item.objects.count() == 10
    few = {name: queries(path) for name, path in pages.items()}
    grow_catalogue(agent, approver, 10_000)
    # PostgreSQL does this by itself as tables grow, but cannot see into a test's transaction.
    connection.cursor().execute("ANALYZE")
    assert {name: queries(path) for name, path in pages.items()} == few
