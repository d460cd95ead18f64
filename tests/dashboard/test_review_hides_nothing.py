"""What an approver must be told before approving, beyond the differences between two packs."""

import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from packs.base.findings import Finding, Refusal
from packs.gate.report import Check, Report
from registry.api.shapes import Status, with_status
from registry.intake.previews import render_pending
from registry.jobs import Job
from registry.models import Event, PackPatch, Revision
from registry.releases.approving import reject
from registry.releases.ending import end_now
from registry.releases.pull_back import pull_back, pull_back_release
from studio_cli.remote.status_text import describe_status
from tests.dashboard.scenes import arena, beep, draw_plainly, unchecked
from tests.registry.releases.helpers import EVERYONE, ask, go_live, kill_now, limits, published
from tests.support.documents import content_of
from tests.support.figures import block, skin
from tests.support.media import image, sound


def above_the_button(page):
    """The text of the decision's card, up to its button."""
    return page.text.rpartition("Starts ")[2].partition("Use another plan")[0]


def add_check(revision, check):
    report = Report.from_json(json.loads(revision.report))
    report = replace(report, checks=(*report.checks, check))
    Revision.objects.filter(pk=revision.pk).update(report=report.to_bytes().decode())


@pytest.mark.parametrize(("on_demand", "said"), [(True, "becomes on demand"), (False, "becomes required")])
@pytest.mark.parametrize("others", [0, 1])
def test_a_switch_of_download_is_a_change(agent, approver, page_of, on_demand, said, others):
    pack = arena(agent)
    go_live(agent, approver, pack, plan=EVERYONE, on_demand=not on_demand)
    page = page_of(ask(agent, pack, *[arena(agent, "other") for _ in range(others)], on_demand=on_demand))
    assert said in page.text and "Nothing changed" not in page.text


def test_a_fix_is_compared_with_what_most_phones_have_and_with_the_rollout(agent, approver, page_of):
    go_live(agent, approver, arena(agent), plan=EVERYONE)
    go_live(agent, approver, arena(agent, title="Renamed"))
    text = page_of(ask(agent, arena(agent, title="Renamed", ladder="5m"))).text
    most, _, few = text.partition("What changes from r2, which 10% of phones have")
    most = most.partition("What changes from r1, which 90% of phones have")[2]
    assert 'is now "Renamed"' in most and "4m is now 5m" in most
    assert 'is now "Renamed"' not in few and "4m is now 5m" in few


def test_a_fix_of_a_first_rollout_is_new_to_most_phones(agent, approver, page_of):
    go_live(agent, approver, arena(agent))
    assert "new to 90% of phones" in page_of(ask(agent, arena(agent, ladder="5m"))).text


@pytest.mark.parametrize("how", ["reject", "pull back", "kill"])
def test_the_next_revision_shows_why_the_last_was_refused_and_what_changed(agent, approver, page_of, how):
    refused = arena(agent)
    if how == "reject":
        reject(approver, ask(agent, refused), "The ladder is short")
    elif how == "pull back":
        pull_back_release(approver, go_live(agent, approver, refused), "The ladder is short")
    else:
        go_live(agent, approver, refused)
        kill_now(approver, refused, "The ladder is short")
    mended = arena(agent, ladder="5m")
    text = page_of(ask(agent, mended)).text
    assert "The ladder is short" in text and "ladder.y1: 4m is now 5m" in text

    go_live(agent, approver, mended, plan=EVERYONE)
    assert "The ladder is short" not in page_of(ask(agent, arena(agent, ladder="6m"))).text


@pytest.mark.parametrize("is_over", [False, True])
def test_a_rejected_revision_that_became_an_event_is_no_longer_called_rejected(
    agent, approver, page_of, is_over
):
    go_live(agent, approver, arena(agent), plan=EVERYONE)
    halloween = arena(agent, title="Halloween")
    reject(approver, ask(agent, halloween, limits=limits(70)), "The dates are wrong")
    fix = arena(agent, ladder="5m")
    assert "r2, which was rejected" in page_of(ask(agent, fix)).text

    event = go_live(agent, approver, halloween, plan=EVERYONE, limits=limits(7))
    if is_over:
        end_now(approver, event)
    assert "r2, which was" not in page_of(ask(agent, fix)).text


def test_a_season_approved_again_leaves_out_a_pack_that_was_pulled_from_it(agent, approver, page_of):
    rude = arena(agent, "rude")
    packs = [rude, arena(agent, "pins-rude", pins=[rude]), arena(agent, "a"), arena(agent, "b")]
    season = go_live(agent, approver, *packs, plan=EVERYONE)
    pull_back(approver, rude, "live", "It is offensive")
    pull_back_release(approver, season, "A week early")
    page = page_of(season)
    assert "It stays off live. approver pulled map/rude r1 back from live" in page.text
    assert "It is offensive" in page.text
    assert "leaves out map/pins-rude r1, map/rude r1" in above_the_button(page)
    page.submit("approve/")
    assert set(published().entries) == {"map/a", "map/b"}


def test_a_pack_asked_for_again_says_why_it_was_pulled_and_is_not_new(agent, approver, page_of):
    rude = arena(agent, "rude")
    go_live(agent, approver, rude, arena(agent, "fine"), plan=EVERYONE)
    pull_back(approver, rude, "live", "It is offensive")
    page = page_of(ask(agent, rude, arena(agent, "fresh")))
    assert "It is offensive" in page.text and "Pulled back before" in page.text
    assert page.html.count(">New<") == 1
    assert "It brings back map/rude r1" in above_the_button(page)
    page.submit("approve/")
    assert "map/rude" in published().entries


def test_a_release_of_one_pack_can_be_approved_again_after_its_pack_was_pulled(rolling, approver, page_of):
    pull_back(approver, Revision.objects.get(), "live")
    page_of(rolling).submit("approve/")
    assert set(published().entries) == {"map/arena"}


@pytest.mark.parametrize(("days", "said"), [(None, "This cancels map/arena r1"), (1, "r1 starts first")])
def test_a_scheduled_release_that_gives_way_is_named_with_its_date(agent, approver, page_of, days, said):
    starts = datetime(timezone.now().year + 1, 3, 5, 9, tzinfo=UTC)
    season = go_live(agent, approver, arena(agent), name="Spring season", starts=starts)
    page = page_of(ask(agent, arena(agent, ladder="5m"), starts=days and starts + timedelta(days)))
    assert said in page.text and "Spring season" in page.text
    assert f"5 Mar {starts.year}, 09:00 UTC" in page.text
    assert f"/releases/{season.pk}/" in page.links


@pytest.mark.parametrize("drawn", ["before the page", "before the press", "never"])
def test_an_approval_without_pictures_is_named_and_recorded(waiting, page_of, drawn):
    if drawn == "before the page":
        draw_plainly()
    page = page_of(waiting)
    if drawn == "before the press":
        draw_plainly()
    is_blind = drawn != "before the page"
    assert ("Approve without pictures" in page.text) == is_blind
    assert ("Approve for live" in page.text) != is_blind
    if drawn == "never":
        page.submit("approve/", without_pictures=None)
    else:
        page.submit("approve/")
    event = Event.objects.get(action="approved")
    assert (event.details["without_pictures"], "without pictures" in event.summary) == (is_blind, is_blind)


def test_the_author_is_told_once_when_pictures_fail(waiting, page_of, monkeypatch):
    def fail(*_arguments, **_keys):
        raise Refusal(Finding(rule="too-much-to-draw", found="Too many shapes", hint="Use fewer."))

    monkeypatch.setattr("registry.intake.previews.run_sandboxed", fail)
    render_pending()
    Revision.objects.update(previewed=timezone.now() - timedelta(hours=2))
    render_pending()
    [revision] = with_status(Revision.objects.all())
    assert "no pictures of it: Too many shapes" in describe_status(Status(revision).data)
    assert "Too many shapes" in Event.objects.get(action="pictures-failed", item="map/arena").summary
    assert "Approve without pictures" in page_of(waiting).text


def test_every_warning_of_a_season_is_above_the_button_even_from_its_second_page(agent, page_of, monkeypatch):
    monkeypatch.setattr("dashboard.views.release._PACKS_PER_PAGE", 1)
    first, second = arena(agent, "a"), arena(agent, "b")
    warnings = [Finding(rule="no-replay", found=f"Stopped at {n}m", hint="Mend it.") for n in range(25)]
    add_check(second, Check.of("extra", "Made for a test.", warnings=warnings))
    page = page_of(ask(agent, first, second))
    assert all(f"map/b r1: {warning.found}." in above_the_button(page) for warning in warnings)
    assert "with 25 warnings" in page.text
    assert "Stopped at 0m" in page_of(second).text


def test_a_report_of_the_first_gate_is_shown_as_that_and_can_be_approved(waiting, page_of):
    assert "earlier version" not in page_of(waiting).text
    report = json.loads(Revision.objects.get().report) | {"gateVersion": 1}
    for check in report["checks"]:
        del check["warnings"]
    Revision.objects.update(report=json.dumps(report))
    page = page_of(waiting)
    assert "An earlier version of the gate checked map/arena r1" in above_the_button(page)
    page.submit("approve/")
    assert set(published().entries) == {"map/arena"}


def test_a_replays_script_is_folded_away_at_the_end_of_its_row(agent, page_of):
    pack = arena(agent)
    row = {"from": 3, "to": 0, "at": "12s", "commands": "12s:input:3:right;14s:quit"}
    add_check(pack, Check.of("replays", "Made for a test.", rows=[row]))
    folded = f"<td>3</td><td>0</td><td>12s</td><td><details><summary>Script</summary><pre>{row['commands']}<"
    assert folded in page_of(pack).html


def test_every_image_can_be_seen_once_though_no_block_draws_it(agent, page_of):
    pack = arena(agent, assets={"logo": image(), "same-logo": image(), "theme": beep()})
    page = page_of(pack)
    [address] = [each for each in page.images if "/images/" in each]
    answer = page.client.get(address)
    assert (answer.content, answer["Content-Type"]) == (image(), "image/png")
    assert "sandbox" in answer["Content-Security-Policy"]
    assert "logo, same-logo" in page.text
    [sound] = [each for each in page.images if "/sounds/" in each]
    assert page.client.get(sound.replace("/sounds/", "/images/")).status_code == 404


def test_a_skins_sound_can_be_played_and_says_when_it_sounds(agent, page_of):
    source = skin(
        block("hop", "cos.sound", event="jump", file="zip", volume="0.4"),
        block("boast", "cos.sound", "extreme", event="kill", file="zip", duration="1s", range="5m"),
    )
    page = page_of(unchecked(agent, content_of(source, assets={"zip": beep()})))
    assert "Plays on each jump, for 0.25s, at 40% volume, heard within 8m" in page.text
    assert "Plays on each kill, for 1s, at 100% volume, heard within 5m" in page.text
    [address] = [each for each in page.images if "/sounds/" in each]
    assert page.client.get(address).content == beep()


def test_the_page_says_what_a_phone_downloads_with_a_patch(agent, approver, page_of):
    old = sound(seconds=2)
    go_live(agent, approver, arena(agent, assets={"music": old}), plan=EVERYONE)
    release = ask(agent, arena(agent, assets={"music": old[:-2] + b"\1\2"}))
    assert "With a patch" not in page_of(release).text
    published()
    Job.PATCH.run()
    size = PackPatch.objects.first().download_bytes
    assert f"With a patch, a phone that has r1 downloads {size} Bytes." in " ".join(
        page_of(release).text.split()
    )
