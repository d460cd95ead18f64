"""Access ends when it is ended, and the pages say who still has it."""

from datetime import timedelta

import pytest
from django.utils import timezone

from registry.access.authors import grant, hand_over, set_namespaces
from registry.access.people import set_roles
from registry.access.tokens import authenticate, issue_token, revoke_token
from registry.intake import checking
from registry.models import Author, Event, Grant, Item, Person, Revision, Submission, Token
from registry.policy import OPERATOR, Action, require
from registry.releases.review import review
from tests.dashboard.codes import enrol
from tests.dashboard.pages import Visitor
from tests.registry.api.calls import Caller
from tests.registry.cast import PASSWORD, make_author, make_revision, tiny_arena
from tests.registry.releases.helpers import approve_now, refused


def set_active(principal, active):
    set_roles(OPERATOR, principal.person, approver=True, admin=False, active=active)


def deactivate_as_1_0_did(principal):
    Person.objects.filter(pk=principal.person.pk).update(is_active=False)


both_ways_to_leave = pytest.mark.parametrize(
    "leave", [lambda person: set_active(person, False), deactivate_as_1_0_did], ids=["today", "in 1.0"]
)


@pytest.fixture
def mapper(approver):
    """The approver's own author."""
    return make_author("mapper", person=approver.person)


@both_ways_to_leave
def test_a_person_who_returns_gets_back_no_session_and_no_token(approver, viewer, mapper, leave):
    old_browser, colleague = Visitor(approver), Visitor(viewer)
    _, secret = issue_token(OPERATOR, mapper.author)
    leave(approver)
    set_active(approver, True)
    assert (old_browser.open("/").path, colleague.open("/").path) == ("/login/", "/")
    with refused("bad-token", "revoked"):
        authenticate(secret)
    assert old_browser.open("/").submit("/login/", username="approver", password=PASSWORD).path == "/"


def test_a_change_of_role_signs_nobody_out(viewer):
    browser = Visitor(viewer)
    set_active(viewer, True)
    assert browser.open("/").path == "/"


def test_a_person_who_returns_gets_back_no_pending_approval(approver, waiting, settings):
    settings.PACKHOUSE_APPROVALS = 2
    assert len(review(approve_now(approver, waiting)).approvals) == 1
    set_active(approver, False)
    set_active(approver, True)
    assert review(waiting).approvals == []


def test_removing_a_lost_second_factor_signs_the_lost_phone_out(approver, admin):
    lost_phone = Visitor(approver)
    enrol(lost_phone)
    Visitor(admin).open(f"/admin/people/{approver.person.pk}/").submit("second-factor/")
    assert lost_phone.open("/account/enrol/").path == "/login/"


def test_the_use_of_a_recovery_code_is_an_event(approver):
    _, codes = enrol(Visitor(approver))
    page = Visitor().open("/").submit("/login/", username="approver", password=PASSWORD)
    page.submit("", code=codes[0])
    event = Event.objects.get(action="recovery-code-used")
    assert str(event) == "approver signed in with a recovery code, and has 9 left"


@both_ways_to_leave
def test_an_inactive_persons_tokens_look_live_on_no_page(approver, admin, mapper, leave):
    token, _ = issue_token(admin, mapper.author, days=2)
    visitor, path = Visitor(admin), f"/admin/authors/{mapper.author.pk}/"

    def signs_of_life():
        return [
            "expires in" in visitor.open(path).text,
            visitor.open(path).form("revoke-token/") is not None,
            visitor.open(path).form("issue-token/") is not None,
            "next expiry" in visitor.open("/admin/authors/").text,
            token.label in visitor.open("/admin/keys/").text,
            b"tokens_expiring 1" in visitor.client.get("/metrics", headers={"Accept": "*/*"}).content,
        ]

    assert all(signs_of_life())
    leave(approver)
    assert not any(signs_of_life())
    assert visitor.post(f"{path}issue-token/", days=2).status == 409


@pytest.fixture
def sender(mapper):
    """An author whose upload waits for the gate."""
    caller = Caller(mapper)
    assert caller.call("POST", "submissions/", caller.signed(tiny_arena())).status_code == 202
    return caller


@pytest.fixture
def gate_passes(monkeypatch):
    """Stands in for the gate's child process. What is appended to it happens while the gate runs."""
    meanwhile = []

    def run_gate(claim):
        for action in meanwhile:
            action()
        return {"title": "Tiny", "report": '{"passed": true}'}

    monkeypatch.setattr(checking, "_compile_and_gate", run_gate)
    return meanwhile


def outcome():
    checking.check_pending()
    submission = Submission.objects.get()
    return submission.state, *(finding["rule"] for finding in submission.findings), Revision.objects.count()


def test_a_queued_upload_ends_with_its_token_and_another_token_can_send_it(sender, mapper, gate_passes):
    other = Caller(mapper)
    revoke_token(OPERATOR, sender.token)
    assert outcome() == ("refused", "bad-token", 0)
    assert other.upload(tiny_arena())["state"] == "accepted"


def test_a_token_revoked_while_the_gate_runs_makes_no_revision(sender, gate_passes):
    gate_passes.append(lambda: revoke_token(OPERATOR, sender.token))
    assert outcome() == ("refused", "bad-token", 0)


@both_ways_to_leave
def test_a_queued_upload_ends_with_its_person(sender, approver, gate_passes, leave):
    leave(approver)
    assert outcome() == ("refused", "bad-token", 0)


def test_a_queued_upload_outlives_its_tokens_expiry_and_the_end_of_another(sender, mapper, gate_passes):
    revoke_token(OPERATOR, Caller(mapper).token)
    Token.objects.update(expires=timezone.now())
    assert outcome() == ("accepted", 1)


@pytest.mark.parametrize(("days", "expected"), [(0, ("refused", "bad-token", 0)), (1, ("accepted", 1))])
def test_an_upload_that_1_0_queued_ends_with_a_token_revoked_since(sender, gate_passes, days, expected):
    Submission.objects.update(token=None)
    Token.objects.update(revoked=timezone.now() - timedelta(days=days))
    assert outcome() == expected


def test_a_refused_author_form_keeps_an_empty_namespace_and_its_person(admin, approver):
    page = Visitor(admin).open("/admin/authors/")
    assert page.form("add/").defaults["namespaces"] == "*"
    set_active(approver, False)
    page = page.submit("add/", name="reader", namespaces="", person="approver")
    assert (page.status, Author.objects.count()) == (409, 0)
    set_active(approver, True)
    page.submit("add/")
    author = Author.objects.get()
    assert (author.namespace_prefixes(), author.person) == ((), approver.person)


@pytest.fixture
def item(agent):
    return make_revision(agent).item


def test_an_item_is_not_handed_to_an_author_who_could_not_publish_it(item, admin, agent, approver, mapper):
    make_author("winter", prefix="winter-")
    set_active(approver, False)
    for name, reason in [("winter", "outside the namespaces of winter"), ("mapper", "who is inactive")]:
        page = Visitor(admin).post("/items/map/arena/hand-over/", author=name)
        assert (page.status, reason in page.text) == (409, True)
    assert Item.objects.get().owner == agent.author


def test_the_item_page_says_when_its_owner_cannot_publish_it(item, admin, agent):
    assert "Cannot publish" not in Visitor(admin).open("/items/map/arena/").text
    set_namespaces(admin, agent.author, ["winter-"])
    assert "Cannot publish it: map/arena is outside" in Visitor(admin).open("/items/map/arena/").text


def test_a_new_owner_has_no_grant_to_remove_or_to_keep(item, admin, agent, mapper):
    grant(admin, item, mapper.author)
    hand_over(admin, item, mapper.author)
    assert Visitor(admin).open("/items/map/arena/").form("end-grant/") is None
    hand_over(admin, item, agent.author)
    with refused("not-owner"):
        require(mapper, Action.UPLOAD, item.name)


def test_removing_an_owners_grant_does_not_claim_to_stop_them(item, admin, agent):
    Grant.objects.create(item=item, author=agent.author)
    page = Visitor(admin).post("/items/map/arena/end-grant/", author="agent")
    assert "agent owns it, and needs no grant" in page.text
    assert not Event.objects.filter(action="grant-ended").exists()
