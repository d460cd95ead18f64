"""Runs the checks of a skin, in everything that its wearer does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from packs.analysis.content_facts import (
    formulas_of,
)
from packs.animation.performance import Performance
from packs.animation.playback import Conditions, Playback
from packs.animation.rig import builtin_name, rig_of
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.gate.figures.attachments import find_attachment_faults
from packs.gate.figures.common import find_in_versions, path_of, without_repeats
from packs.gate.figures.detail import check_detail
from packs.gate.figures.extremes import with_formulas_at
from packs.gate.figures.flashes import WatchedRun, check_flashes
from packs.gate.figures.footprint import check_fighter_visible, check_screen_cover, check_size
from packs.gate.figures.skin_outlines import take_snapshots
from packs.gate.figures.skin_sounds import sound_checks
from packs.gate.figures.variants import conditions_to_check
from packs.gate.report import Check
from packs.model.content import BoundBlock, Content
from packs.model.formula import formulas_in
from packs.runtime.values import TimedInput

# Flashes are counted over this many ticks from the start. A skin with formulas is watched for as long again
# deep into a match, with a wearer who is nearly dead and on a long streak.
_WATCHED_TICKS = 360
_LATE_TICK = 1_800_000
_LATE_WEARER_INPUTS = {"health": 1, "streak": 100}


def skin_checks(content: Content, *, formulas: bool) -> Iterator[Check]:
    """Yield a skin's checks. If it has too much detail, it is not drawn and measured."""
    limits = content.profile.section("limits")["skin"]
    if formulas:
        largest = _versions_without_formulas(with_formulas_at(content, "high"))
        faintest = _versions_without_formulas(with_formulas_at(content, "low"))
    else:
        largest = _versions_without_formulas(content)
        faintest = largest
    yield _check_attachments(largest)
    yield _check_reads_only_wearer(content)
    detail_check = check_detail(largest, limits)
    yield detail_check
    if detail_check.findings:
        yield Check("footprint", "not checked", "Size, hiding and cover are measured once the detail passes.")
    else:
        snapshots = take_snapshots(largest)
        yield check_size(snapshots, largest, limits)
        yield check_fighter_visible(snapshots, faintest, limits)
        yield check_screen_cover(snapshots, limits)
    yield check_flashes(_runs_to_watch(content, formulas=formulas))
    yield from sound_checks(largest, content.profile.section("limits")["skinSound"])


def _conditions_in_every_activity(content: Content, *, formulas: bool) -> Iterator[Conditions]:
    """Yield each set of conditions to check, once for each thing that the wearer does."""
    for conditions in conditions_to_check(content, formulas=formulas):
        for activity in rig_of(content.profile).wearer.activities:
            yield replace(conditions, activity=activity)


def _versions_without_formulas(content: Content) -> list[Performance]:
    """Return the skin as it is worn in every activity, with formulas off."""
    all_conditions = _conditions_in_every_activity(content, formulas=False)
    return [Performance(content, conditions) for conditions in all_conditions]


def _runs_to_watch(content: Content, *, formulas: bool) -> Iterator[WatchedRun]:
    """Yield the stretches of time in which a skin's flashes are counted."""
    has_formulas = any(formulas_of(content))
    for conditions in _conditions_in_every_activity(content, formulas=formulas):
        yield WatchedRun(Playback(content, conditions), range(_WATCHED_TICKS))
        if formulas and has_formulas:
            late_playback = Playback(content, replace(conditions, wearer=_LATE_WEARER_INPUTS))
            yield WatchedRun(late_playback, range(_LATE_TICK, _LATE_TICK + _WATCHED_TICKS))


def _check_attachments(versions: Sequence[Performance]) -> Check:
    """Check that art shows something, and that the film, the ammo and the anchors suit the item."""
    findings = find_in_versions(versions, find_attachment_faults)
    for skin in versions:
        findings += _find_film_link_faults(skin.playback)
        findings += _find_ammo_without_gun(skin.playback)
        findings += _find_anchors_on_missing_weapon(skin.playback)
    summary = "Art must show something, and a film must suit the item."
    return Check.of("attachments", summary, without_repeats(findings))


def _find_film_link_faults(playback: Playback) -> Iterator[Finding]:
    """Yield a finding for each block that names an unsuitable film, or that needs a film and has none.

    A premium block needs no film. If it names one, the other blocks need none of their own.
    """
    links = playback.timed_behaviours("film-link")
    premium_links = [link for link in links if link.block.behaviour("premium")]
    has_premium_film = any(link.slots["film"] for link in premium_links)
    for link in links:
        if link.slots["film"]:
            yield from _find_unsuitable_film(playback, link)
        elif link not in premium_links and not has_premium_film:
            yield Finding(
                rule="attachment-kind",
                path=path_of(link),
                found=f"{link.id} has no film to play",
                hint=f'Give {link.id} a "film", such as "film/my-film", and run `studio pin DOC film/my-film`.',
            )


def _find_unsuitable_film(playback: Playback, link: TimedBehaviour) -> Iterator[Finding]:
    """Yield a finding if the link's film is not pinned, or if its killer does not hold the skin's weapon."""
    item = link.slots["film"]
    path = path_of(link, "film")
    film = playback.content.deps.get(item)
    if film is None or not film.kind.has_camera:
        hint = "Name a film, and pin it with `studio pin DOC film/ID`."
        yield Finding(rule="attachment-kind", path=path, found=f"{item} is not a pinned film", hint=hint)
        return
    weapon = playback.weapon
    if weapon and not _killer_holds(film, weapon):
        yield Finding(
            rule="attachment-kind",
            path=path,
            found=f"The skin dresses {weapon}, and the killer in {item} never holds one",
            hint=f'Give the killer "weapon": "{weapon}" and run `studio pin --update`, or attach another film.',
        )


def _killer_holds(film: Content, weapon: str) -> bool:
    """Return whether a film's killer ever holds this weapon."""
    playback = Playback(film, Conditions())
    killer_ids = {actor.id for actor in playback.timed_behaviours("actor") if actor.slots["role"] == "killer"}
    for attachment in playback.timed_behaviours("attachment"):
        if attachment.anchor["on"] in killer_ids and attachment.slots["model"] == weapon:
            return True
    return False


def _find_ammo_without_gun(playback: Playback) -> Iterator[Finding]:
    """Yield a finding for each premium block that has ammo, unless the skin's weapon shoots."""
    if playback.weapon_shoots:
        return
    guns = [f"builtin:{name}" for name, model in playback.rig.models.items() if model.shoots]
    weapon_name = builtin_name(playback.weapon) or "no weapon"
    for premium in playback.timed_behaviours("premium"):
        if premium.slots["ammo"]:
            yield Finding(
                rule="attachment-kind",
                path=path_of(premium, "ammo"),
                found=f"{premium.id} has ammo, but the skin dresses {weapon_name}",
                allowed=listed(guns),
                hint='Remove "ammo", or make the item a weapon that shoots.',
            )


def _find_anchors_on_missing_weapon(playback: Playback) -> Iterator[Finding]:
    """Yield a finding for each block that is on the tip of an item which is an outfit, and so has no tip."""
    outfit_ids = {item.id for item in playback.timed_behaviours("wearable") if not item.slots["weapon"]}
    for anchor in playback.timed_behaviours("anchor"):
        if anchor.slots["on"] in outfit_ids:
            yield Finding(
                rule="attachment-kind",
                path=path_of(anchor, "on"),
                found=f"{anchor.id} is on the tip of {anchor.slots['on']}, which is not a weapon",
                hint='Replace "on" with a "joint".',
            )


def _check_reads_only_wearer(content: Content) -> Check:
    """Check that formulas and triggers read only the wearer's own state.

    A game's profile may offer a skin more than the rig lists as the wearer's own. Reading that is refused.
    """
    wearer = rig_of(content.profile).wearer
    allowed_names = [*wearer.inputs, "always", *wearer.activities]
    for activity in wearer.activities.values():
        allowed_names += activity.events
    findings = []
    for block in content.blocks:
        foreign_names = [name for name in _names_read_by(block) if name not in allowed_names]
        if foreign_names:
            findings.append(
                Finding(
                    rule="skin-reads-others",
                    path=block.path,
                    found=f"{block.id} reads {listed(foreign_names)}, which is not its wearer's own state",
                    allowed=listed(allowed_names),
                    hint=f"Drive {block.id} by one of: {listed(wearer.inputs)}.",
                )
            )
    return Check.of("reads-only-wearer", "It may read nothing of another player.", findings)


def _names_read_by(block: BoundBlock) -> list[str]:
    """Return the inputs that a block's formulas read, and the activity and event that trigger it, once each.

    The document's own curves and random streams are left out.
    """
    names = []
    for formula in formulas_in(block.p):
        for read in formula.inputs:
            if not isinstance(read, TimedInput):
                names.append(read.name)
    window = block.behaviour("window")
    if window is not None:
        for trigger in (window.slots["during"], window.slots["event"]):
            if isinstance(trigger, str):
                names.append(trigger)
    return list(dict.fromkeys(names))
