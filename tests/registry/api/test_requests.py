import io
from datetime import timedelta

import pytest
import time_machine
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from packs.wire.fields import sha256
from packs.wire.report import LoadReport
from registry.access.tokens import revoke_token
from registry.intake.receiving import MAX_BLOB_BYTES
from registry.models import Tally
from registry.policy import OPERATOR
from tests.registry.api.calls import Caller, refusal
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import go_live


@pytest.fixture
def author(agent):
    return Caller(agent)


@pytest.mark.parametrize("header", [None, "Bearer", "Bearer ph_wrong", "Basic YTpi", "Bearer é"])
def test_a_request_needs_a_known_token(root, header):
    response = Client().get("/api/v1/whoami/", headers={"Authorization": header} if header else {})
    assert refusal(response) == (401, "bad-token")
    assert response["WWW-Authenticate"] == "Bearer"


def test_a_dashboard_session_is_no_token(approver, client):
    client.force_login(approver.person)
    assert refusal(client.get("/api/v1/items/")) == (401, "bad-token")


def test_a_token_ends_when_it_expires_or_is_revoked(author):
    assert author.get("whoami/")["author"] == "agent"
    with time_machine.travel(timezone.now() + timedelta(days=91)):
        assert "expired" in author.call("GET", "whoami/").json()["errors"][0]["found"]
    revoke_token(OPERATOR, author.token)
    assert "revoked" in author.call("GET", "whoami/").json()["errors"][0]["found"]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"null",
        b"[]",
        b"\xff",
        b"[" * 100_000,
        {"packs": "x"},
        {"packs": [7]},
        {"packs": [], "name": "\0"},
    ],
    ids=lambda body: repr(body)[:20],
)
def test_a_malformed_body_gets_a_finding(author, body):
    assert refusal(author.call("POST", "releases/", body)) == (400, "bad-request")


def test_a_finding_points_at_the_wrong_field(author):
    [finding] = author.call("POST", "releases/", {"packs": ["0" * 64, "nope"]}).json()["errors"]
    assert finding["path"] == "/packs/1"


@pytest.mark.parametrize(
    ("method", "path", "expected"),
    [
        ("GET", "nothing/", (404, "not-found")),
        ("GET", "whoami", (404, "not-found")),
        ("GET", "items/map/nothing/", (404, "not-found")),
        ("GET", f"releases/{10**30}/", (404, "not-found")),
        ("GET", "channels/beta/", (400, "bad-channel")),
        ("GET", "items/?limit=0", (400, "bad-request")),
        ("GET", "items/?after=%00", (400, "bad-request")),
        ("GET", "releases/?after=x", (400, "bad-request")),
        ("DELETE", "items/", (405, "bad-request")),
    ],
)
def test_every_error_is_a_finding(author, method, path, expected):
    assert refusal(author.call(method, path)) == expected


def test_an_upload_is_cut_off_while_it_streams(author):
    class Endless(io.RawIOBase):
        given = 0

        def read(self, size):
            self.given += size
            return bytes(size)

    stream = Endless()
    request = {"wsgi.input": stream, "CONTENT_LENGTH": str(10**12)}
    response = author.client.generic("PUT", f"/api/v1/blobs/{'0' * 64}/", **request)
    assert refusal(response) == (413, "too-large")
    assert stream.given == MAX_BLOB_BYTES + 1
    largest = bytes(MAX_BLOB_BYTES)
    assert author.call("PUT", f"blobs/{sha256(largest)}/", largest).status_code == 204


def test_a_row_that_arrives_between_pages_causes_no_repeat(author, agent):
    for _ in range(5):
        make_revision(agent)
    first = author.get("items/map/arena/revisions/?limit=3")
    make_revision(agent)
    second = author.get(f"items/map/arena/revisions/?limit=3&after={first['next']}")
    assert [row["revision"] for row in first["results"] + second["results"]] == [5, 4, 3, 2, 1]
    assert second["next"] is None


@pytest.mark.parametrize("path", ["items/", "channels/live/items/"])
def test_items_are_paged_by_name_in_a_fixed_number_of_queries(
    author, agent, approver, django_assert_max_num_queries, path
):
    go_live(agent, approver, *(make_revision(agent, f"map/m{number:02}") for number in range(30)))
    with django_assert_max_num_queries(10):
        first = author.get(f"{path}?limit=20")
    rest = author.get(f"{path}?after={first['next']}")
    assert [row["item"] for row in first["results"] + rest["results"]] == [f"map/m{n:02}" for n in range(30)]


def test_the_list_of_items_shows_what_players_have_beside_the_newest(author, agent, approver):
    for plan in ("100%", "100%", None):
        go_live(agent, approver, make_revision(agent), plan=plan)
    make_revision(agent)
    rows = [(row["revision"], row["status"]) for row in author.get("items/")["results"]]
    assert rows == [(4, "uploaded"), (3, "rolling"), (2, "live")]


def test_a_load_report_needs_no_token(agent, approver, client):
    go_live(agent, approver, revision := make_revision(agent))
    report = LoadReport(
        pack=revision.hash, id="a" * 32, outcome="failed", channel="live", platform="ios", api=1
    )
    assert client.post("/api/v1/reports/", report.to_bytes(), "application/json").status_code == 204
    assert Tally.objects.get().failures == 1
    assert refusal(client.post("/api/v1/reports/", b"{}", "application/json")) == (400, "bad-request")


def test_the_schema_is_valid_and_served(root, client, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", str(tmp_path / "schema.yaml"))
    assert "post" in client.get("/api/v1/schema/").json()["paths"]["/api/v1/submissions/"]


def test_the_schema_calls_no_file_json(root, client):
    media_types = {}
    for path, operations in client.get("/api/v1/schema/").json()["paths"].items():
        content = operations.get("get", {}).get("responses", {}).get("200", {}).get("content", {})
        for media_type, body in content.items():
            if body["schema"].get("format") == "binary":
                media_types[path] = media_type
    assert media_types == {
        "/api/v1/blobs/{hash}/": "application/octet-stream",
        "/api/v1/packs/{hash}/picture/": "image/png",
    }
