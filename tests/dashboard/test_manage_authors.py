import re

import pytest

from registry.access.tokens import authenticate
from registry.errors import Unauthenticated
from registry.models import Author, AuthorKey, Token
from tests.dashboard.pages import Visitor


@pytest.fixture
def page(admin, agent):
    return Visitor(admin).open(f"/admin/authors/{agent.author.pk}/")


def issue(page):
    return re.search(r"ph_[\w-]{43}", page.submit("issue-token/").html)[0]


def test_an_author_is_added_with_its_namespaces_and_person(admin, approver):
    Visitor(admin).open("/admin/authors/").submit(
        "add/", name="mapper", namespaces="a-*, b-", person="approver"
    )
    author = Author.objects.get()
    assert (author.person, [str(each) for each in author.namespaces.all()]) == (
        approver.person,
        ["a-*", "b-*"],
    )


def test_a_namespace_that_no_id_can_have_is_explained(page):
    assert "with no kind before it" in page.submit("namespaces/", namespaces="map/winter").text


def test_namespaces_change(page, agent):
    page.submit("namespaces/", namespaces="winter-*")
    assert agent.author.namespaces.get().prefix == "winter-"


def test_a_token_works_and_is_shown_once(page, admin, agent):
    secret = issue(page)
    assert authenticate(secret).author == agent.author
    assert secret not in Visitor(admin).open(page.path).html + Visitor(admin).open("/events").html


@pytest.mark.parametrize("days", ["0", "soon", "", "9" * 30])
def test_a_token_needs_a_sound_lifetime(page, days):
    assert page.submit("issue-token/", days=days).status == 400
    assert not Token.objects.exists()


def test_a_revoked_token_stops_working(page, admin):
    secret = issue(page)
    Visitor(admin).open(page.path).submit("revoke-token/")
    with pytest.raises(Unauthenticated):
        authenticate(secret)


def test_a_key_is_revoked(page):
    assert "Revoked" in page.submit("revoke-key/").text
    assert AuthorKey.objects.get().revoked
