"""The checks of a film, each at all three gore levels."""

from collections.abc import Iterator, Sequence

from packs.animation.performance import Performance
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.gate.figures.arenas import check_arenas
from packs.gate.figures.attachments import attachment_findings
from packs.gate.figures.common import once_each, path_of, percent, seconds
from packs.gate.figures.exits import bad_exits, exits
from packs.gate.figures.flashes import check_flashes
from packs.gate.figures.gore import check_authored, check_low, check_parity, unjudged_looks
from packs.gate.figures.posing import out_of_frame, stretched_bones
from packs.gate.figures.variants import conditions_of
from packs.gate.report import Check
from packs.model.content import Content


def film_checks(content: Content, *, formulas: bool) -> Iterator[Check]:
    versions = [Performance(content, each) for each in conditions_of(content, formulas=formulas)]
    levels = {each.showing.conditions.gore: each for each in versions}
    limits = content.profile.section("limits")["film"]
    basics = _check_cast(levels["low"]), _check_length(levels["low"], limits["ticks"])
    yield from basics
    if any(check.findings for check in basics):
        yield Check(
            "film", "not checked", "The other checks need a killer, a victim and a length within the cap."
        )
        return
    yield check_authored(content, levels)
    yield check_parity(content, levels)
    yield check_low(levels["low"])
    yield unjudged_looks(levels["low"])
    loose = once_each(finding for each in versions for finding in attachment_findings(each))
    yield Check.of("attachments", "Every prop must show something, and be somewhere.", loose)
    yield check_arenas(versions)
    yield _check_framing(versions)
    stretched = once_each(
        finding for each in versions for finding in stretched_bones(each, limits["stretch"])
    )
    yield Check.of("bones", f"No bone may stretch by more than {percent(limits['stretch'])}.", stretched)
    yield check_flashes((each.showing, each.showing.story_ticks) for each in versions)


def _check_cast(film: Performance) -> Check:
    findings = []
    for role in ("killer", "victim"):
        cues = [cue for cue in film.showing.cues("actor") if cue.slots["role"] == role]
        if len(cues) != 1:
            findings.append(
                Finding(
                    rule="film-cast",
                    path=path_of(cues[1], "role") if cues else "/blocks",
                    found=f"The cast has {len(cues)} with the role {role}",
                    allowed="exactly one",
                    hint=f'Give {cues[1].id} the role "extra".'
                    if cues
                    else f'Add a cast member with "role": "{role}".',
                )
            )
    return Check.with_fault(
        "cast", f"The cast: {listed(cue.id for cue in film.showing.cues('actor'))}.", findings
    )


def _check_framing(versions: Sequence[Performance]) -> Check:
    summary = "The head and hips of each of the cast must stay in the picture."
    for actor, tick in exits(versions[0]).items():
        summary += f" {actor} may leave it after {seconds(tick)} of story time."
    findings = (finding for each in versions for finding in (*bad_exits(each), *out_of_frame(each)))
    return Check.of("framing", summary, once_each(findings))


def _check_length(film: Performance, most: int) -> Check:
    story, playing = film.showing.length, film.showing.playing_length
    over, clocks = max(story, playing) - most, film.showing.cues("running-time")
    lasts = f"{seconds(playing)} on screen and {seconds(story)} of story time"
    long = Finding(
        rule="film-too-long",
        path=path_of(clocks[0], "length") if clocks else "/blocks",
        found=f"The film lasts {lasts}",
        allowed=f"at most {seconds(most)} of either",
        hint=f"Take {seconds(over)} off its length"
        + (", or use less slow motion." if playing > story else "."),
    )
    return Check.of("length", f"{lasts}, of {seconds(most)} allowed.", [long] if over > 0 else [])
