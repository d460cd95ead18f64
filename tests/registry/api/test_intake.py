import base64
import io
import json
from datetime import timedelta

import pytest
from django.utils import timezone
from PIL import Image

from packs.gate.run import run_gate
from packs.wire.dsse import Signed
from packs.wire.fields import sha256
from packs.wire.keys import PrivateKey
from registry.access.keys import revoke_key
from registry.intake import sandbox
from registry.intake.checking import MAX_ATTEMPTS, check_pending
from registry.intake.previews import render_pending
from registry.models import Blob, Event, Revision, Submission
from registry.policy import OPERATOR
from registry.publishing.garbage_collection import collect
from tests.registry.api.calls import Caller, refusal
from tests.registry.cast import make_author, tiny_arena
from tests.registry.releases.helpers import approve_now, ask, kill_now, refused
from tests.support.documents import content_of


@pytest.fixture
def author(agent):
    return Caller(agent)


def rules(submission):
    return [finding["rule"] for finding in submission["findings"]]


def unplayable():
    document = tiny_arena()
    document["blocks"][5]["p"]["points"] = [["-6m", "0m"], ["6m", "8m"]]
    return document


def test_an_upload_becomes_a_revision_with_the_registrys_own_report(author):
    revision = author.upload(tiny_arena())["revision"]
    assert (revision["item"], revision["revision"], revision["passed"]) == ("map/tiny-arena", 1, True)
    assert author.get(f"packs/{revision['hash']}/")["report"]["hash"] == content_of(tiny_arena()).hash


def test_the_authors_word_on_the_gate_counts_for_nothing(author):
    revision = author.upload(unplayable())["revision"]
    assert not revision["passed"]
    offering = {"packs": [revision["hash"]]}
    assert refusal(author.call("POST", "channels/test/offers/", offering)) == (409, "gate-not-passed")
    assert author.call("POST", "channels/internal/offers/", offering).status_code == 200


def test_the_same_bytes_twice_change_nothing(author):
    first = author.upload(tiny_arena())
    events = Event.objects.count()
    assert author.upload(tiny_arena()) == first
    assert author.upload(tiny_arena(studio={"note": "the same pack"}))["revision"] == first["revision"]
    assert (Revision.objects.count(), Event.objects.count()) == (1, events)


def test_mending_a_scenario_passes_the_same_pack(author):
    failing = tiny_arena(tests=[{"name": "empty", "commands": "1s:quit", "expect": []}])
    before, after = author.upload(failing)["revision"], author.upload(tiny_arena())["revision"]
    assert (before["passed"], after["passed"], after["hash"]) == (False, True, before["hash"])
    assert author.upload(failing | {"studio": {"again": True}})["revision"]["passed"]


def test_a_pack_with_one_byte_changed_is_refused(author):
    pack = content_of(tiny_arena()).pack
    changed = pack.replace(b"4000", b"4001", 1)
    assert refusal(author.call("PUT", f"blobs/{sha256(pack)}/", changed)) == (400, "hash-mismatch")
    assert not Blob.objects.exists()


def test_a_pack_that_its_source_does_not_compile_to_is_refused(author):
    submission = author.upload(tiny_arena(), content=content_of(unplayable()))
    assert (submission["state"], rules(submission)) == ("refused", ["pack-mismatch"])
    assert not Revision.objects.exists()


def test_a_submission_with_any_one_byte_changed_is_refused(author):
    signed = author.signed(tiny_arena())
    for index in range(0, len(signed), 7):
        changed = signed[:index] + bytes([signed[index] ^ 1]) + signed[index + 1 :]
        assert refusal(author.call("POST", "submissions/", changed)) == (400, "bad-signature"), index
    assert author.call("POST", "submissions/", signed).status_code == 202


def test_a_stolen_token_cannot_sign_with_another_key(author):
    thief, honest = PrivateKey.generate(), Signed.from_bytes(author.signed(tiny_arena()))
    forged = Signed(honest.payload_type, honest.payload).signed_by(thief).to_bytes()
    assert refusal(author.call("POST", "keys/", {"public": thief.public_key})) == (403, "wrong-key")
    assert refusal(author.call("POST", "submissions/", forged)) == (400, "bad-signature")


@pytest.mark.parametrize(
    ("claim", "rule"), [({"compiler": 99}, "compiler-mismatch"), ({"profile": "1" * 64}, "profile-mismatch")]
)
def test_other_tools_are_named_only_when_they_disagree(author, claim, rule):
    assert rules(author.upload(tiny_arena(), content=content_of(unplayable()), **claim)) == [
        rule,
        "pack-mismatch",
    ]
    assert author.upload(tiny_arena(), **claim)["state"] == "accepted"


def test_a_submission_cannot_claim_another_item_than_its_packs(author):
    signed = author.signed(tiny_arena(), item="map/other")
    assert refusal(author.call("POST", "submissions/", signed)) == (400, "pack-mismatch")


def test_a_submission_needs_its_files(author):
    signed = author.signed(tiny_arena(), source="2" * 64)
    assert refusal(author.call("POST", "submissions/", signed)) == (409, "not-uploaded")


def test_a_pin_must_be_published_first_and_then_joins_the_closure(author):
    pinned = content_of(tiny_arena(id="pinned"))
    document = tiny_arena(deps={"map/pinned": pinned.hash})
    content = content_of(document, deps=[pinned])
    early = author.call("POST", "submissions/", author.signed(document, content=content))
    assert refusal(early) == (409, "dependency-unpublished")
    author.upload(tiny_arena(id="pinned"))
    author.upload(document, content=content)
    assert [each.hash for each in Revision.objects.get(hash=content.hash).closure.all()] == [pinned.hash]


def test_assets_are_served_back_and_sources_are_not(author):
    Image.new("RGB", (2, 2)).save(picture := io.BytesIO(), "PNG")
    document = tiny_arena(assets={"sign": "sign.png"})
    author.upload(document, content=content_of(document, assets={"sign": picture.getvalue()}))
    assert Revision.objects.get().formats == ["image/png"]
    assert author.call("GET", f"blobs/{sha256(picture.getvalue())}/").content == picture.getvalue()
    assert refusal(author.call("GET", f"blobs/{sha256(json.dumps(document).encode())}/")) == (
        404,
        "not-found",
    )


def test_the_source_that_passed_is_given_only_to_an_author_who_may_publish_the_item(author):
    failing = tiny_arena(tests=[{"name": "empty", "commands": "1s:quit", "expect": []}])
    author.upload(failing)
    report = sha256(run_gate(content_of(tiny_arena())).to_bytes())
    path = f"packs/{author.upload(tiny_arena(), report=report)['pack']}/source/"
    author.upload(failing | {"studio": {"again": True}})
    assert json.loads(base64.b64decode(author.get(path)["document"])) == tiny_arena()
    assert refusal(Caller(make_author("rival")).call("GET", path)) == (403, "not-owner")
    assert refusal(author.call("GET", f"packs/{'0' * 64}/source/")) == (404, "not-found")


def test_a_killed_pack_uploaded_again_is_refused_with_the_reason(author, approver):
    author.upload(tiny_arena())
    kill_now(approver, Revision.objects.get(), "It crashes old phones")
    response = author.call("POST", "submissions/", author.signed(tiny_arena()))
    assert refusal(response) == (409, "pack-killed")
    assert "It crashes old phones" in response.json()["errors"][0]["found"]


def test_of_two_authors_who_queue_one_new_item_the_first_owns_it(author):
    rival = Caller(make_author("rival"))
    author.call("POST", "submissions/", author.signed(tiny_arena()))
    assert rules(rival.upload(tiny_arena(title="Mine"))) == ["not-owner"]


def test_a_key_revoked_while_its_upload_waits_makes_no_revision(author):
    author.call("POST", "submissions/", author.signed(tiny_arena()))
    revoke_key(OPERATOR, author.token.key)
    check_pending()
    assert Submission.objects.get().findings[0]["rule"] == "key-revoked"


def test_what_a_revoked_key_signed_cannot_be_approved_until_it_is_signed_again(author, agent, approver):
    author.upload(tiny_arena())
    release = ask(agent, Revision.objects.get())
    revoke_key(OPERATOR, author.token.key)
    with refused("key-revoked"):
        approve_now(approver, release)
    Caller(agent, PrivateKey.generate()).upload(tiny_arena())
    assert approve_now(approver, release).state == "rolling"


@pytest.mark.parametrize(("limit", "value"), [("PACKHOUSE_GATE_SECONDS", 0), ("PACKHOUSE_GATE_MEGABYTES", 8)])
def test_a_check_past_its_limit_is_refused_and_can_be_sent_again(author, settings, limit, value):
    usual = getattr(settings, limit)
    setattr(settings, limit, value)
    assert rules(author.upload(tiny_arena())) == ["check-unfinished"]
    setattr(settings, limit, usual)
    assert author.upload(tiny_arena())["state"] == "accepted"


def test_a_check_that_keeps_ending_its_worker_is_given_up(author):
    author.call("POST", "submissions/", author.signed(tiny_arena()))
    Submission.objects.update(attempts=MAX_ATTEMPTS)
    check_pending()
    assert Submission.objects.get().findings[0]["rule"] == "check-unfinished"


def test_the_child_gets_no_secret_and_no_transaction_waits_for_it(transactional_db, author, monkeypatch):
    from django.db import connection

    seen, run = [], sandbox.subprocess.run
    monkeypatch.setenv("PACKHOUSE_SECRET_KEY", "secret")
    monkeypatch.setattr(
        sandbox.subprocess,
        "run",
        lambda *a, **k: seen.append((k["env"], connection.in_atomic_block)) or run(*a, **k),
    )
    author.upload(tiny_arena())
    [(environment, in_transaction)] = seen
    assert "secret" not in environment.values()
    assert not in_transaction


def test_previews_are_rendered_from_the_pack_and_a_failed_render_is_tried_again(author, settings):
    author.upload(tiny_arena())
    settings.PACKHOUSE_GATE_SECONDS = 0
    render_pending()
    assert "took more than" in Revision.objects.get().preview_error
    settings.PACKHOUSE_GATE_SECONDS = 120
    Revision.objects.update(previewed=timezone.now() - timedelta(hours=2))
    render_pending()
    thumbnail = Revision.objects.get(preview_error="").previews.first()
    assert thumbnail.name == "thumbnail"
    assert Image.open(io.BytesIO(thumbnail.data)).get_format_mimetype() == thumbnail.media_type


@pytest.mark.parametrize("evidence", ['"\ud800"', '"\0"'], ids=["half a character", "NUL"])
def test_evidence_that_a_database_cannot_hold_is_refused_at_the_door(author, evidence):
    response = author.call("POST", "submissions/", author.signed(tiny_arena(), evidence=evidence))
    check_pending()
    assert response.status_code == 400
    assert "evidence must be text with no NUL" in response.json()["errors"][0]["found"]
    assert not Submission.objects.exists()


def test_a_well_signed_submission_that_is_malformed_is_not_called_badly_signed(author):
    response = author.call("POST", "submissions/", author.signed(tiny_arena(), report="not a hash"))
    assert refusal(response) == (400, "bad-request")
    assert "report" in response.json()["errors"][0]["found"]


def test_a_finding_that_quotes_what_a_database_cannot_hold_still_reaches_the_author(author):
    submission = author.upload(tiny_arena(**{"a\0b": 1}), content=content_of(tiny_arena()))
    assert [finding["path"] for finding in submission["findings"]] == ["/a\ufffdb"]


def test_collection_leaves_the_old_uploads_that_a_waiting_submission_names(author):
    signed = author.signed(tiny_arena())
    Blob.objects.update(touched=timezone.now() - timedelta(days=30))
    assert author.call("POST", "submissions/", signed).status_code == 202
    assert collect(dry_run=False).uploads == {}


def test_an_author_with_no_namespace_stores_nothing(root):
    reader = make_author("scraper")
    reader.author.namespaces.all().delete()
    answer = Caller(reader).call("PUT", f"blobs/{sha256(b'filler')}/", b"filler")
    assert (refusal(answer), Blob.objects.count()) == ((403, "outside-namespace"), 0)
