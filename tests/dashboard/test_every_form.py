"""What must hold of every form. The forms are found on the pages, and checked against the table of routes.

A new form needs `{% form_fields FACTS %}` and `form_on(page, shows=…)`, a page in `Scene.places` that has it, and
a line in `meanwhile`.
"""

import json
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import resolve

from dashboard import second_factor, urls
from packs.engine.loading import BUILTIN_FOLDER, builtin_profile, profile_files
from registry.access import authors, people
from registry.access.keys import enrol_key
from registry.access.profiles import install_profile
from registry.access.tokens import issue_token
from registry.models import Author, Item, Release, Revision
from registry.policy import OPERATOR
from registry.publishing.reconciling import declare_restored
from registry.releases import rollouts
from registry.releases.approving import reject
from registry.releases.ending import extend
from registry.releases.formula_switch import switch_formulas
from registry.releases.widening import widen
from tests.dashboard.codes import code_of, enrol, key_in
from tests.dashboard.pages import Visitor
from tests.dashboard.scenes import arena, busy_pages, draw_plainly
from tests.dashboard.sending import Sending, answer_of, stored_rows
from tests.dashboard.test_every_page import routes
from tests.registry.cast import PASSWORD, make_author, make_person
from tests.registry.publishing.mishaps import lost_in_a_restore as rolled_back
from tests.registry.publishing.mishaps import undone
from tests.registry.releases.helpers import EVERYONE, approve_now, go_live, kill_now

# The forms that cannot be stale, and why.
SHOW_NOTHING = {
    "login": "All that it does is typed into it.",
    "login-code": "All that it does is typed into it.",
    "logout": "It ends the session that sends it.",
    "enrol": "The code proves the key that the page showed.",
    "change-password": "It names the password that it replaces.",
    "set-time-zone": "All that it does is chosen in it.",
    "add-person": "All that it does is typed into it.",
    "add-author": "All that it does is typed into it.",
    "revoke-token": "It names one token, and takes nothing else.",
}


class Scene:
    """A busy registry, and a person with every role who can reach each form."""

    def __init__(self, agent, approver, admin):
        self.agent, self.approver, self.admin = agent, approver, admin
        self.owner = make_person("owner", approver=True, admin=True)
        self.pages = busy_pages(agent, approver, self.owner)
        draw_plainly()
        make_author("another")
        self.visitor = Visitor(self.owner)
        _, self.recovery_codes = enrol(self.visitor)
        self.colleague = make_person("colleague", approver=True)
        enrol(Visitor(self.colleague))
        for _ in range(5):
            Visitor().open("/").submit("/login/", username="colleague", password="wrong")

    def places(self):
        """Functions that each open one page."""
        paths = [f"/admin/people/{self.colleague.person.pk}/", *self.pages.values()]
        yield from (lambda path=path: self.open(path) for path in paths)
        yield lambda: Visitor().open("/")
        yield lambda: Visitor(self.owner).open("/")
        yield lambda: Visitor(self.approver).open("/account/enrol/")
        yield self.open_frozen

    def open(self, path):
        visitor = Visitor()
        visitor.client.cookies.load({"sessionid": self.visitor.client.cookies["sessionid"].value})
        return visitor.open(path)

    def open_frozen(self):
        declare_restored(OPERATOR)
        return self.open("/admin/restore/")

    def forms(self):
        """For each route that a page has a form for, a function that opens the page and fills the form in."""
        found = {}
        for place in self.places():
            with rolled_back():
                page = place()
            for number, form in enumerate(page.forms):
                for action in [form.action, *form.other_actions] if form.method == "post" else []:
                    found.setdefault(route_of(action).url_name, self.filler(place, number, action))
        return found

    def filler(self, place, number, action):
        def fill_in():
            page = place()
            return Sending(page, page.forms[number], action, **self.typed(route_of(action), page))

        return fill_in

    def typed(self, route, page):
        match route.url_name:
            case "login":
                return {"username": "approver", "password": PASSWORD}
            case "login-code":
                return {"code": self.recovery_codes[0]}
            case "enrol":
                return {"code": code_of(key_in(page.text))}
            case "kill":
                return {"confirm": Revision.objects.get(hash=route.kwargs["hash"]).item.name}
            case "install-profile":
                return {"files": profile_uploads("our-game")}
            case "set-roles":
                return {"admin": "on"}
            case "set-time-zone":
                return {"time_zone": "Asia/Tokyo"}
        values = {"reason": "Why not", "name": "newcomer", "namespaces": "new-*", "password": PASSWORD}
        return values | {"new_password": "another long phrase", "again": "another long phrase"}

    def meanwhile(self, route):
        """Someone else changes what the form's page showed. Gives words that the refusal must then have."""
        match route.url_name:
            case "approve":
                approve_now(self.approver, Release.objects.get(pk=route.kwargs["id"]))
                return "it is rolling out"
            case "reject":
                reject(self.approver, Release.objects.get(pk=route.kwargs["id"]), "No")
                return "rejected"
            case "widen" | "hold":
                widen(self.approver, Release.objects.get(pk=route.kwargs["id"]), 5000)
                return "reaches 50% of phones"
            case "resume" | "overrule":
                release = Release.objects.get(pk=route.kwargs["id"])
                rollouts.hold(self.approver, rollouts.resume(self.approver, release), "It eats saves")
                return "It is held: It eats saves"
            case "end" | "extend":
                release = Release.objects.get(pk=route.kwargs["id"])
                extend(self.approver, release, release.until + timedelta(hours=1))
                return "is for phones in DE, until"
            case "pull-release":
                return self.add_dependent(Revision.objects.get(memberships__release=route.kwargs["id"]))
            case "pull-pack" | "kill":
                return self.add_dependent(Revision.objects.get(hash=route.kwargs["hash"]))
            case "roll-back":
                go_live(self.agent, self.approver, arena(self.agent, "latecomer"))
                return "map/latecomer r1 would leave live"
            case "formulas":
                switch_formulas(self.approver, on=False)
                switch_formulas(self.approver, on=True)
                return "approver switched formulas on"
        return self.meanwhile_an_admin(route)

    def meanwhile_an_admin(self, route):
        match route.url_name:
            case "grant" | "end-grant" | "hand-over":
                item = Item.objects.get(name=route.kwargs["name"])
                authors.hand_over(self.admin, item, make_author("heir").author)
                return "heir owns"
            case "set-roles" | "reset-password" | "unlock":
                people.set_roles(self.admin, self.colleague.person, approver=True, admin=False, active=False)
                return "colleague is inactive"
            case "reset-second-factor":
                second_factor.remove(self.admin, self.colleague.person)
                enrol(Visitor(self.colleague))
                return "colleague has the second factor number"
            case "renew-codes" | "remove-second-factor":
                second_factor.remove(self.owner, self.owner.person)
                return "owner has no second factor"
            case "set-namespaces" | "issue-token":
                authors.set_namespaces(self.admin, self.agent.author, ["winter-"])
                return "agent may publish winter-*"
            case "revoke-key":
                token, _ = issue_token(self.admin, self.agent.author)
                enrol_key(token, Author.objects.get(name="agent").keys.get().public)
                return f"The token {token} would be revoked with it"
            case "install-profile":
                install_profile(self.admin, dict(builtin_profile().source) | {"name": "their-game"})
                return "The profile in force is their-game"
            case "reconcile":
                kill_now(self.approver, Revision.objects.get(item__name="map/ice-rink"))
                return "map/ice-rink r1 would not start on live"
        pytest.fail(f"Say what can make the form {route.url_name} stale, or list it in SHOW_NOTHING.")

    def add_dependent(self, revision):
        go_live(self.agent, self.approver, arena(self.agent, "latecomer", pins=[revision]), plan=EVERYONE)
        return "map/latecomer r1 would leave live"


def route_of(action):
    return resolve(urlsplit(action).path)


def profile_uploads(name):
    files = {file.name: file.read_bytes() for file in profile_files(BUILTIN_FOLDER)}
    files["profile.json"] = json.dumps(json.loads(files["profile.json"]) | {"name": name}).encode()
    return [SimpleUploadedFile(name, data) for name, data in files.items()]


@pytest.fixture
def scene(agent, approver, admin):
    return Scene(agent, approver, admin)


def routes_that_take_a_post():
    """A page answers a POST with 405."""
    client = Client()
    return {name for name, path in routes(Release.objects.first()) if client.post(path).status_code != 405}


def test_every_form_sent_twice_acts_once_and_answers_alike(scene):
    forms = scene.forms()
    for name, fill_in in forms.items():
        with rolled_back():
            sending = fill_in()
            assert "form_id" in sending.values, f"The form {name} needs the tag form_fields."
            before = stored_rows()
            first = sending.send()
            assert (first.status, 'role="alert"' in first.html) == (200, False), (name, first.text)
            after = stored_rows()
            assert after != before or name == "logout", name
            assert answer_of(sending.send()) == answer_of(first), name
            assert answer_of(sending.send_with_old_cookies()) == answer_of(first), name
            assert stored_rows() == after, name
    assert set(forms) == routes_that_take_a_post()


def test_every_form_sent_stale_changes_nothing_and_shows_why(scene):
    assert set(SHOW_NOTHING) < {route.name for route in urls.urlpatterns}
    for name, fill_in in scene.forms().items():
        if name in SHOW_NOTHING:
            continue
        with undone():
            sending = fill_in()
            assert "shown" in sending.values, f"The form {name} is not bound to what its page shows."
            difference = scene.meanwhile(route_of(sending.action))
            before = stored_rows()
            page = sending.send()
            assert (page.status, stored_rows() == before) == (409, True), name
            assert difference in page.refusal, name
