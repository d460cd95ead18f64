"""The matches in which the gate watches a map. Together they take its logic through its states.

There are no fighters. A plan says which blocks are worked at each moment, how many fighters are alive, and the score.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

from packs.analysis.content_facts import (
    inputs_read,
)
from packs.analysis.extreme_draws import Extreme
from packs.base.hints import listed
from packs.base.rng import CERTAIN, Stream
from packs.base.units import TICKS_PER_SECOND
from packs.gate.maps.sight.node_states import NodeState
from packs.model.content import Content
from packs.runtime.maps.definition import FIGHTERS

# A short match tries one thing: it begins after a second, and ends halfway through.
_SHORT_MATCH = 24 * TICKS_PER_SECOND
FIRST_ACTION = TICKS_PER_SECOND
# Over a second, so that the changes that a plan makes at this pace are not themselves too many flashes.
_EASY_PACE = 75
# On and off six times a second, which is about as fast as a thumb can keep up.
_FRANTIC_PACE = 5
# Up to this many blocks are tried in every combination.
_MAX_COMBINED = 4
_SEEDS_FOR_PICKS = 24
_USUAL_SCORES = (1, 2, 3, 5, 10, 100, 1000)


class Activity(NamedTuple):
    """What the players do at one moment."""

    # The ids of the blocks that they stand on, press or strike.
    working: frozenset[str] = frozenset()
    alive: int = FIGHTERS
    score: int = 0


@dataclass(frozen=True, kw_only=True)
class Plan:
    """One match to watch."""

    # It completes a sentence in a finding: "once fighters work plate-a".
    description: str
    ticks: int
    # What the players do from each of these ticks on.
    activities: Mapping[int, Activity]
    seed: int = 0
    # Whether every toss that can be won is won ("high"), or every one that can be lost is lost ("low").
    luck: Extreme | None = None
    # Whether players work blocks as fast as they can, so that what follows is caused by them.
    is_frantic: bool = False
    # A state that the logic is put in, once the match has begun.
    jump_to: NodeState | None = None


def find_plans(content: Content, workable: Sequence[str], match_ticks: int) -> Iterator[Plan]:
    """Yield the matches to watch, the likeliest first. `workable` are the ids of the blocks that fighters can work."""
    whole_matches = list(_whole_matches(content, workable, match_ticks))
    yield from whole_matches
    short_ticks = min(_SHORT_MATCH, match_ticks)
    for description, activity in _things_to_try(content, workable):
        activities = {FIRST_ACTION: activity, short_ticks // 2: activity._replace(working=frozenset())}
        yield Plan(description=description, ticks=short_ticks, activities=activities)

    node_behaviours = _node_behaviours(content)
    an_event_is_in_doubt = any(event.slots["chance"] != CERTAIN for _, event in content.having("occasion"))
    if "chance" in node_behaviours or an_event_is_in_doubt:
        for plan in whole_matches[:2]:
            yield replace(plan, luck="high", description=f"{plan.description}, if every chance comes up")
            yield replace(plan, luck="low", description=f"{plan.description}, if no chance comes up")
    if "pick" in node_behaviours:
        for seed in range(1, _SEEDS_FOR_PICKS + 1):
            plan = whole_matches[-1]
            yield replace(
                plan, ticks=short_ticks, seed=seed, description=f"{plan.description}, with seed {seed}"
            )


def plan_from_state(state: NodeState, match_ticks: int) -> Plan:
    """Return a short match in which the logic jumps to a state."""
    ticks = min(_SHORT_MATCH, match_ticks)
    return Plan(
        description=f"once {state.signal} is {state.value}", ticks=ticks, activities={}, jump_to=state
    )


def frantic_plan(workable: Sequence[str], match_ticks: int) -> Plan:
    """Return the match in which fighters work every block as fast as they can."""
    return Plan(
        description=f"while fighters work {listed(workable)} as fast as they can",
        ticks=match_ticks,
        activities=_on_and_off(workable, _FRANTIC_PACE, match_ticks),
        is_frantic=True,
    )


def _whole_matches(content: Content, workable: Sequence[str], ticks: int) -> Iterator[Plan]:
    """Yield the plans that last a whole match, so that they meet what comes late."""
    yield Plan(description="with nobody working anything", ticks=ticks, activities={})
    if workable:
        names = listed(workable)
        activities = {FIRST_ACTION: Activity(frozenset(workable))}
        yield Plan(description=f"once fighters work {names}", ticks=ticks, activities=activities)
        activities = _on_and_off(workable, _EASY_PACE // 2, ticks)
        yield Plan(
            description=f"while fighters work {names} again and again", ticks=ticks, activities=activities
        )
    if len(workable) > 1 or inputs_read(content) & {"alive", "score"}:
        activities = _at_random(content, workable, ticks)
        yield Plan(description="as players come, go and score", ticks=ticks, activities=activities, seed=1)


def _things_to_try(content: Content, workable: Sequence[str]) -> Iterator[tuple[str, Activity]]:
    """Yield each combination of blocks, each number of fighters and each score that may matter, with words for it."""
    sizes: Sequence[int] = range(1, len(workable) + 1)
    if len(workable) > _MAX_COMBINED:
        sizes = (1, len(workable) - 1)
    for size in sizes:
        for ids in combinations(workable, size):
            yield f"once fighters work {listed(ids)}", Activity(frozenset(ids))

    inputs = inputs_read(content)
    if "alive" in inputs:
        for alive in _alive_counts(content):
            yield f"with {alive} alive", Activity(alive=alive)
    if "score" in inputs:
        for score in _scores(content):
            yield f"at a score of {score}", Activity(score=score)


def _on_and_off(workable: Sequence[str], pace: int, ticks: int) -> dict[int, Activity]:
    """Return activities in which every block is worked for `pace` ticks, left for as long, and so on."""
    activities = {}
    for tick in range(FIRST_ACTION, ticks, 2 * pace):
        activities[tick] = Activity(frozenset(workable))
        activities[tick + pace] = Activity()
    return activities


def _at_random(content: Content, workable: Sequence[str], ticks: int) -> dict[int, Activity]:
    """Return activities in which the worked blocks and the number alive keep changing, and the score rises."""
    stream = Stream.named(0, "sight")
    alive_counts = _alive_counts(content)
    scores = _scores(content)
    activities = {}
    for tick in range(FIRST_ACTION, ticks, _EASY_PACE):
        working = [block_id for block_id in workable if stream.below(2)]
        score = scores[tick * len(scores) // ticks]
        activities[tick] = Activity(frozenset(working), stream.choice(alive_counts), score)
    return activities


def _alive_counts(content: Content) -> range:
    """Return the numbers of living fighters to try."""
    declared = content.profile.section("inputs")["map"].get("alive", {})
    return range(1, min(declared.get("max") or FIGHTERS, 4 * FIGHTERS) + 1)


def _scores(content: Content) -> list[int]:
    """Return some usual scores, and those at and just above each number that the logic compares with."""
    scores = {0, *_USUAL_SCORES}
    for node in content.nodes:
        compare = node.behaviour("compare")
        if compare and compare.slots["to"] >= 0:
            scores.update((compare.slots["to"], compare.slots["to"] + 1))
    return sorted(scores)


def _node_behaviours(content: Content) -> set[str]:
    names: set[str] = set()
    for node in content.nodes:
        names.update(behaviour.name for behaviour in node.behaviours)
    return names
