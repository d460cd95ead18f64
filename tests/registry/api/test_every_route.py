"""An agent's token, sent to every route by every method, changes nothing that is not its own."""

import itertools
import re
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.urls import URLResolver, get_resolver
from django.utils.regex_helper import normalize

from registry.models import ListVersion
from registry.publishing.publisher import publish_pending
from registry.releases.internal_and_test import release_to_channel
from registry.releases.review import review
from tests.registry.api.calls import Caller, refusal
from tests.registry.cast import make_author, make_revision, tiny_arena
from tests.registry.releases.helpers import ask, go_live, published

METHODS = ("GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE")


@pytest.fixture
def world(approver, admin):
    """The agent's and a rival's packs: one of each rolling out, and one of each waiting for review."""
    authors = {name: make_author(name, prefix=f"{name}-") for name in ("agent", "rival")}
    packs, releases = [], []
    for name, author in authors.items():
        packs += [make_revision(author, f"map/{name}-rolling"), make_revision(author, f"map/{name}-waiting")]
        releases += [go_live(author, approver, packs[-2]), ask(author, packs[-1])]
        release_to_channel(author, packs[-2:], "internal")
    publish_pending()
    return SimpleNamespace(
        agent=Caller(authors["agent"]), rival=Caller(authors["rival"]), packs=packs, releases=releases
    )


def routes(patterns=None, prefix=""):
    """Each as a format string and the names of its parameters."""
    for each in patterns or get_resolver().url_patterns:
        pattern = prefix + each.pattern.regex.pattern.removeprefix("^")
        yield from routes(each.url_patterns, pattern) if isinstance(each, URLResolver) else normalize(pattern)


def addresses(world):
    ids = [pack.item.name.partition("/")[2] for pack in world.packs]
    for form, names in routes():
        values = {
            "hash": [pack.hash for pack in world.packs],
            "id": ids if "kind" in names else [release.id for release in world.releases],
            "name": ["live", "test"]
            if "channels" in form
            else [f"map/{id}" for id in ids]
            if "items" in form
            else ["x"],
            "channel": ["internal", "test", "live"],
            "kind": ["map"],
            "number": [ListVersion.objects.filter(channel="live").earliest("version").version],
            "asset": ["0" * 64],
            "path": ["h/live.json"],
        }
        for chosen in itertools.product(*(values[name] for name in names)):
            yield "/" + form % dict(zip(names, chosen, strict=True))


def everything_a_route_could_want(pack, release):
    item = pack.item.name
    return {
        "packs": [pack.hash],
        "item": item,
        "confirm": item,
        "seen": review(release).fingerprint,
        "to": "off",
        "author": "agent",
        "name": "x",
        "days": 1,
        "namespaces": "*",
        "reason": "x",
    }


def beyond_the_agent():
    """Every row that its token may not change: all that is live, a rival's, or an admin's."""
    rows = {
        model.__name__: model.objects.order_by("pk") for model in apps.get_app_config("registry").get_models()
    }
    rows["Offer"] = rows["Offer"].exclude(item__owner__name="agent", channel__in=["internal", "test"])
    rows["Release"] = rows["Release"].exclude(requested_by__name="agent", state__in=["waiting", "closed"])
    rows["Grant"] = rows["Grant"].exclude(item__owner__name="agent")
    kept = "Offer Release Grant Approval Kill Controls Item Revision"
    kept += " Person Author Namespace Token AuthorKey EngineProfile Root"
    return {name: list(rows[name].values()) for name in kept.split()}


def test_no_route_lets_a_token_touch_live_or_another_namespace(world):
    bodies = [everything_a_route_could_want(*each) for each in zip(world.packs, world.releases, strict=True)]
    before, live, statuses = beyond_the_agent(), published().entries, {}
    for address, method in itertools.product(list(addresses(world)), METHODS):
        for body in bodies if method == "POST" else bodies[:1]:
            answers = [world.agent.call(method, address, body)]
            if method == "POST" and not address.startswith("/api/"):
                answers.append(world.agent.client.post(address, body))
            for answer in answers:
                assert answer.status_code < 500, (method, address)
                statuses.setdefault(re.sub(r"[0-9a-f]{64}|\d+/", "…", address), set()).add(answer.status_code)
    assert beyond_the_agent() == before
    assert published().entries == live
    # The walk reached the routes that matter, and was turned away there rather than lost.
    assert statuses["/releases/…approve/"] == statuses["/packs/…/kill/"] == {302}
    assert {200, 403} <= statuses["/api/v…channels/test/offers/"]


@pytest.mark.parametrize(
    "path",
    [
        "channels/test/offers/",
        "channels/internal/pull-backs/",
        "releases/",
        "items/map/rival-waiting/grants/",
    ],
)
def test_what_the_agent_is_denied_in_another_namespace_its_owner_may_do(world, path):
    body = everything_a_route_could_want(world.packs[3], world.releases[3]) | {"author": "rival"}
    assert refusal(world.agent.call("POST", path, body)) == (403, "outside-namespace")
    assert world.rival.call("POST", path, body).status_code == 200


def test_an_upload_outside_the_namespace_is_denied_and_inside_it_allowed(world):
    for caller, status in ((world.agent, 403), (world.rival, 202)):
        assert (
            caller.call("POST", "submissions/", caller.signed(tiny_arena(id="rival-new"))).status_code
            == status
        )


@pytest.mark.parametrize("action", ["offers", "pull-backs"])
def test_what_the_agent_is_denied_on_live_it_may_do_on_test(world, action):
    body = everything_a_route_could_want(world.packs[0], world.releases[0])
    denied = world.agent.call("POST", f"channels/live/{action}/", body)
    assert refusal(denied) == (403, "not-allowed")
    assert "an approver" in denied.json()["errors"][0]["hint"]
    assert world.agent.call("POST", f"channels/test/{action}/", body).status_code == 200


@pytest.mark.parametrize(
    ("form", "which"),
    [
        ("/releases/{release}/approve/", 1),
        ("/releases/{release}/reject/", 1),
        ("/releases/{release}/widen/", 0),
        ("/releases/{release}/hold/", 0),
        ("/releases/{release}/pull/", 0),
        ("/packs/{pack}/pull/", 0),
        ("/packs/{pack}/kill/", 0),
        ("/channels/formulas/", 0),
    ],
)
def test_the_same_form_that_a_token_sends_in_vain_works_for_an_approver(world, approver, client, form, which):
    pack, release = world.packs[which], world.releases[which]
    address, body = (
        form.format(pack=pack.hash, release=release.id),
        everything_a_route_could_want(pack, release),
    )
    before = beyond_the_agent()
    world.agent.client.post(address, body)
    assert beyond_the_agent() == before
    client.force_login(approver.person)
    client.post(address, body)
    assert beyond_the_agent() != before
