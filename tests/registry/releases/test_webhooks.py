import json
from datetime import timedelta
from threading import Thread

import pytest
from django.utils import timezone

from packs.wire.audience import Audience
from registry.jobs import Job
from registry.jobs.periodic import sweep
from registry.jobs.threads import run_logged
from registry.locks import job_lock
from registry.models import Notice
from registry.publishing.publisher import publish_pending
from registry.releases.limits import Limits
from registry.releases.pull_back import pull_back_release
from registry.releases.rollouts import hold
from registry.storage.interface import StorageError
from registry.webhooks import MAX_ATTEMPTS, deliver_pending, signature
from tests.packs.phone.server import Handler, Server
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import after, approve_now, ask, cdn_folder, go_live, kill_now, refused

SECRET = "a secret of the tests"


class Receiver(Handler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append((self.headers, body))
        self.answer(self.server.report_status, b"", Location=self.server.url + "/elsewhere")


@pytest.fixture
def receiver(settings, root):
    with Server({}) as server:
        server.RequestHandlerClass = Receiver
        settings.PACKHOUSE_WEBHOOK_URL, settings.PACKHOUSE_WEBHOOK_SECRET = server.url, SECRET
        yield server


def delivered(receiver):
    deliver_pending()
    return [json.loads(body) for _, body in receiver.requests]


def test_the_signature_matches_the_standard_webhooks_test_vector():
    signed = signature(
        "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
        "msg_p5jXN8AQM9LWM0D4loKWxJek",
        1614265330,
        b'{"test": 2432232314}',
    )
    assert signed == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


def test_people_are_told_of_a_request_a_hold_a_pull_back_and_a_kill(receiver, agent, approver):
    revision = make_revision(agent)
    release = go_live(agent, approver, revision)
    hold(approver, release)
    pull_back_release(approver, release)
    kill_now(approver, revision)
    notices = delivered(receiver)
    assert [notice["type"] for notice in notices] == ["requested", "started", "held", "pulled-back", "killed"]
    assert notices[0]["data"]["url"].endswith(f"/releases/{release.id}/")
    for headers, body in receiver.requests:
        expected = signature(SECRET, headers["webhook-id"], int(headers["webhook-timestamp"]), body)
        assert headers["webhook-signature"] == expected
    assert len(delivered(receiver)) == 5


def test_a_shop_is_told_of_a_start_a_widening_and_an_end_once_phones_can_see_each(
    receiver, agent, approver, clock
):
    revision = make_revision(agent)
    until = timezone.now() + timedelta(days=7)
    approve_now(
        approver, ask(agent, revision, limits=Limits(until=until, audience=Audience(regions=("DE",))))
    )
    assert [notice["type"] for notice in delivered(receiver)] == ["requested"]
    publish_pending()
    after(clock, days=2)
    after(clock, days=6)
    _, *notices = delivered(receiver)
    told = [(notice["type"], notice["data"]["share"]) for notice in notices]
    assert told == [("started", 1000), ("widened", 10_000), ("ended", 0)]
    for notice in notices:
        data = notice["data"]
        assert data["packs"] == [{"item": "map/arena", "revision": 1, "hash": revision.hash}]
        assert (data["audience"], data["until"]) == ({"regions": ["DE"]}, until.isoformat())


def test_a_name_cannot_become_a_mention_in_a_chat(receiver, agent):
    ask(agent, make_revision(agent), name="<!everyone>")
    assert "&lt;!everyone&gt;" in delivered(receiver)[0]["text"]


def test_a_refused_change_tells_nobody(receiver, agent):
    with refused("dependency-not-live"):
        ask(agent, make_revision(agent, deps=[make_revision(agent, "skin/gold")]))
    assert delivered(receiver) == []


@pytest.mark.parametrize("status", [500, 307])
def test_a_notice_is_sent_again_later_under_the_same_id(receiver, agent, clock, status):
    ask(agent, make_revision(agent))
    receiver.report_status = status
    deliver_pending()
    receiver.report_status = 204
    assert len(delivered(receiver)) == 1
    clock.shift(timedelta(seconds=30))
    assert len(delivered(receiver)) == 2
    assert len({headers["webhook-id"] for headers, _ in receiver.requests}) == 1
    assert not Notice.objects.exists()


def test_a_notice_does_not_wait_for_a_time_that_the_clock_has_jumped_back_from(receiver, agent, clock):
    ask(agent, make_revision(agent))
    clock.shift(timedelta(days=-365))
    assert len(delivered(receiver)) == 1


def test_a_notice_is_given_up_in_the_end(receiver, agent):
    ask(agent, make_revision(agent))
    Notice.objects.update(attempts=MAX_ATTEMPTS - 1)
    receiver.report_status = 410
    deliver_pending()
    assert not Notice.objects.exists()


def test_nothing_is_sent_unsigned(receiver, agent, settings):
    settings.PACKHOUSE_WEBHOOK_SECRET = ""
    ask(agent, make_revision(agent))
    assert (delivered(receiver), Notice.objects.count()) == ([], 1)


def test_a_stuck_publisher_is_reported_once_with_its_error(receiver, clock):
    cdn_folder().write_text("a file where the folder should be")
    for _ in range(4):
        with pytest.raises(StorageError):
            sweep()
        clock.shift(timedelta(minutes=4))
    notices = delivered(receiver)
    assert sorted(notice["data"]["channel"] for notice in notices) == ["internal", "live", "test"]
    assert all(notice["type"] == "publisher-stuck" and "directory" in notice["text"] for notice in notices)


def test_a_secret_that_cannot_sign_is_named_and_loses_no_notice(receiver, agent, settings, caplog):
    settings.PACKHOUSE_WEBHOOK_SECRET = "whsec_abcde"
    ask(agent, make_revision(agent))
    assert (delivered(receiver), Notice.objects.count()) == ([], 1)
    assert "PACKHOUSE_WEBHOOK_SECRET" in caplog.text


def test_a_slow_receiver_takes_only_one_of_the_workers_that_also_publish(transactional_db, receiver, agent):
    ask(agent, make_revision(agent))
    with job_lock("webhooks"):
        other_worker = Thread(target=run_logged, args=[Job.NOTIFY])
        other_worker.start()
        other_worker.join()
    assert (len(receiver.requests), len(delivered(receiver))) == (0, 1)


def test_control_and_direction_characters_reach_no_receiver(receiver, agent, approver):
    release = ask(agent, make_revision(agent), name="safe\u202egnp\x1b[2J")
    hold(approver, go_live(agent, approver, make_revision(agent, "map/other")), reason="one\r\ntwo")
    requested, *_, held = delivered(receiver)
    assert requested["data"]["release"] == release.id
    for text in (requested["text"], requested["data"]["summary"]):
        assert r"safe\u202egnp\u001b[2J" in text
    assert requested["content"].isprintable()
    assert r"one\ntwo" in held["text"]
    assert held["data"]["summary"].endswith("one\ntwo")


def test_discord_gets_content_that_fits_and_has_no_markup(receiver, agent, approver):
    release = go_live(agent, approver, make_revision(agent))
    hold(approver, release, reason="@everyone [docs](https://example.com) " + "*" * 1900)
    held = delivered(receiver)[-1]
    assert r"\@everyone \[docs\](https://example.com) \*\*" in held["content"]
    assert held["content"].endswith(f"… {held['data']['url']}")
    assert len(held["content"]) <= 2000
    assert held["allowed_mentions"] == {"parse": []}
