"""Runs the checks of a film, each at all three gore levels."""

from collections.abc import Iterator, Sequence

from packs.animation.performance import Performance
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.gate.figures.arenas import check_arenas
from packs.gate.figures.attachments import find_attachment_faults
from packs.gate.figures.common import find_in_versions, path_of, path_of_first, seconds
from packs.gate.figures.flashes import WatchedRun, check_flashes
from packs.gate.figures.gore import (
    check_gore_levels,
    check_gore_parity,
    check_no_blood_at_low,
    looks_like_blood_notice,
)
from packs.gate.figures.kill_mark import check_kill_mark
from packs.gate.figures.posing import check_bones, check_framing
from packs.gate.figures.variants import conditions_to_check
from packs.gate.report import Check
from packs.model.content import Content


def film_checks(content: Content, *, formulas: bool) -> Iterator[Check]:
    """Yield a film's checks. If its cast or its length is wrong, the others are not run."""
    versions = [
        Performance(content, conditions) for conditions in conditions_to_check(content, formulas=formulas)
    ]
    levels = {film.playback.conditions.gore: film for film in versions}
    limits = content.profile.section("limits")["film"]
    cast_check = _check_cast(levels["low"])
    length_check = _check_length(levels["low"], limits["ticks"])
    yield cast_check
    yield length_check
    if cast_check.findings or length_check.findings:
        summary = "The other checks need a killer, a victim and a length within the cap."
        yield Check("film", "not checked", summary)
        return
    yield check_kill_mark(content)
    yield check_gore_levels(content, levels)
    yield check_gore_parity(content, levels)
    yield check_no_blood_at_low(levels["low"])
    yield looks_like_blood_notice(levels["low"])
    yield _check_attachments(versions)
    yield check_arenas(versions)
    yield check_framing(versions)
    yield check_bones(versions, limits["stretch"])
    yield check_flashes(WatchedRun(film.playback, film.playback.story_ticks) for film in versions)


def _check_cast(film: Performance) -> Check:
    """Check that the film has exactly one killer and one victim."""
    actors = film.playback.timed_behaviours("actor")
    findings = []
    for role in ("killer", "victim"):
        in_role = [actor for actor in actors if actor.slots["role"] == role]
        if len(in_role) == 1:
            continue
        if in_role:
            path = path_of(in_role[1], "role")
            hint = f'Give {in_role[1].id} the role "extra".'
        else:
            path = "/blocks"
            hint = f'Add a cast member with "role": "{role}".'
        found = f"The cast has {len(in_role)} with the role {role}"
        findings.append(Finding(rule="film-cast", path=path, found=found, allowed="exactly one", hint=hint))
    names = listed(actor.id for actor in actors)
    return Check.with_fault("cast", f"The cast: {names}.", findings)


def _check_length(film: Performance, max_ticks: int) -> Check:
    """Check that the film is short enough, both on screen and in story time."""
    story_length = film.playback.length
    screen_length = film.playback.screen_length
    lengths = f"{seconds(screen_length)} on screen and {seconds(story_length)} of story time"
    summary = f"{lengths}, of {seconds(max_ticks)} allowed."
    excess = max(story_length, screen_length) - max_ticks
    if excess <= 0:
        return Check.of("length", summary)
    advice = f"Take {seconds(excess)} off its length"
    if screen_length > story_length:
        advice += ", or use less slow motion"
    finding = Finding(
        rule="film-too-long",
        path=path_of_first(film.playback.timed_behaviours("running-time"), "length"),
        found=f"The film lasts {lengths}",
        allowed=f"at most {seconds(max_ticks)} of either",
        hint=f"{advice}.",
    )
    return Check.of("length", summary, [finding])


def _check_attachments(versions: Sequence[Performance]) -> Check:
    """Check that every prop shows something and is somewhere, and that every take fits the rig."""
    findings = find_in_versions(versions, find_attachment_faults)
    return Check.of("attachments", "Every prop must show something, and be somewhere.", findings)
