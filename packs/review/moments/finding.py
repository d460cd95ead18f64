"""Finds a map's moments, within a limit on work that is the same on any machine."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from packs.base.hints import counted
from packs.base.units import TICKS_PER_SECOND
from packs.model.content import Content
from packs.review.format_values import join_words
from packs.review.moments.causes import Causes
from packs.review.moments.probes import APPEARS
from packs.review.moments.situations import NOBODY_ACTS, Situation, lucky_situations, other_situations
from packs.review.moments.watching import Seen, Sighting, Watch, work_per_tick

# In the units of `work_per_tick`. The match in which nobody acts may take half, which is three minutes of about
# 550 blocks that run.
MAX_WORK = 12_000_000
MAX_MOMENTS = 200
# Setting up a match costs this much for each block.
_WORK_PER_BLOCK_SET_UP = 30


@dataclass(frozen=True, slots=True, kw_only=True)
class Moment:
    """A tick on which blocks first appear, go or change. `Situation.step` plays a world up to it."""

    situation: Situation
    tick: int
    # The tick on which the changes show in full.
    shown_tick: int
    sightings: tuple[Sighting, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class MatchMoments:
    """A map's moments, by situation and then by time."""

    match_ticks: int
    moments: tuple[Moment, ...]
    # A sentence for each thing that the moments may lack.
    gaps: tuple[str, ...]


def find_moments(content: Content, *, max_work: int = MAX_WORK) -> MatchMoments:
    """Play a map's whole match with nobody acting, and then in each situation that may show something more."""
    return _Search(content, max_work).run()


def format_time(tick: int) -> str:
    """Write a tick in seconds, to a tenth: "90s" or "2.5s"."""
    return f"{round(tick / TICKS_PER_SECOND, 1):g}s"


class _Search:
    """The state of one call of `find_moments`."""

    def __init__(self, content: Content, max_work: int) -> None:
        self._content = content
        self._match_ticks: int = content.profile.section("limits")["map"]["matchTicks"]
        self._work_left = max_work
        self._seen = Seen()
        self._causes = Causes(content)
        self._moments: list[Moment] = []
        self._gaps: list[str] = []
        self._unfinished_count = 0

    def run(self) -> MatchMoments:
        self._play_with_nobody_acting()
        situations = list(other_situations(self._content))
        for index, situation in enumerate(situations):
            self._play(situation, self._work_left // (len(situations) - index))
        for situation in lucky_situations(self._content):
            if self._find_unseen_blocks():
                self._play(situation, self._work_left)
        self._note_gaps()
        moments = tuple(self._moments[:MAX_MOMENTS])
        return MatchMoments(match_ticks=self._match_ticks, moments=moments, gaps=tuple(self._gaps))

    def _play_with_nobody_acting(self) -> None:
        """Play the first match. If anything in it moves, its last tick is a moment too."""
        watch = Watch(self._content, NOBODY_ACTS, self._seen, self._causes)
        ticks = self._run_within(watch, NOBODY_ACTS, self._work_left // 2)
        if ticks < self._match_ticks:
            self._gaps.append(
                f"The map is too large to follow for a whole match: nothing after {format_time(ticks)} is shown."
            )
        elif watch.can_change:
            self._moments.append(Moment(situation=NOBODY_ACTS, tick=ticks, shown_tick=ticks, sightings=()))

    def _play(self, situation: Situation, max_work: int) -> None:
        """Play one more situation, for as much of the match as `max_work` allows."""
        set_up_work = _WORK_PER_BLOCK_SET_UP * (len(self._content.blocks) + len(self._content.nodes))
        if self._work_left < set_up_work:
            self._unfinished_count += 1
            return
        self._work_left -= set_up_work
        watch = Watch(self._content, situation, self._seen, self._causes)
        if self._run_within(watch, situation, min(max_work, self._work_left)) < self._match_ticks:
            self._unfinished_count += 1

    def _run_within(self, watch: Watch, situation: Situation, max_work: int) -> int:
        """Run a match and keep its moments. Return for how many of its ticks they are complete."""
        tick_work = work_per_tick(watch.world)
        ticks = min(self._match_ticks, max_work // tick_work)
        self._moments += _group_by_tick(situation, watch.run(ticks))
        self._work_left -= watch.world.tick * tick_work
        if not watch.can_change:
            return self._match_ticks
        return ticks

    def _find_unseen_blocks(self) -> list[str]:
        """Return the ids of the wired blocks and events that never changed, and of the art that never showed."""
        changed_ids = {block_id for block_id, _ in self._seen.changes}
        wired_ids = {wire.target.owner for wire in self._content.document.wires}
        unseen_ids = []
        for block in self._content.blocks:
            # A timeline shows only through the blocks that it drives.
            if block.id in changed_ids or block.behaviour("schedule"):
                continue
            is_shown = self._seen.opening_states.get((block.id, "presence")) == APPEARS
            is_hidden_art = block.behaviour("decor") and not is_shown
            if block.id in wired_ids or block.behaviour("occasion") or is_hidden_art:
                unseen_ids.append(block.id)
        return unseen_ids

    def _note_gaps(self) -> None:
        if self._unfinished_count:
            situations = counted(self._unfinished_count, "situation")
            self._gaps.append(
                f"The map is too large to follow to the end in {situations} that fighters, the phone or chance bring."
            )
        if len(self._moments) > MAX_MOMENTS:
            self._gaps.append(f"Only the first {MAX_MOMENTS} of {len(self._moments):,} moments are listed.")
        unseen_ids = self._find_unseen_blocks()
        if unseen_ids:
            self._gaps.append(
                f"Nothing that was tried changed {join_words(unseen_ids)}, though something may. Read the logic."
            )


def _group_by_tick(situation: Situation, sightings: Sequence[Sighting]) -> list[Moment]:
    """Return a moment for each set of sightings that begin together and show together, in order of time."""
    by_ticks = defaultdict(list)
    for sighting in sightings:
        by_ticks[sighting.tick, sighting.shown_tick].append(sighting)
    moments = []
    for (tick, shown_tick), together in sorted(by_ticks.items()):
        moments.append(
            Moment(situation=situation, tick=tick, shown_tick=shown_tick, sightings=tuple(together))
        )
    return moments
