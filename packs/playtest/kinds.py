"""Where each kind of document runs its scripts. A kind's code is imported only for a document that needs it."""

from collections.abc import Callable, Mapping

from packs.base.findings import Finding, Refusal
from packs.engine.kinds import Kind
from packs.model.content import Content
from packs.playtest.recording import Recording, Run
from packs.playtest.scenarios import ScenarioHost
from packs.runtime.look import Setup

_USUAL_SETUP = Setup()


def _map_host(content: Content, setup: Setup) -> ScenarioHost:
    from packs.playtest.map_commands import MapScenarioHost

    return MapScenarioHost(content)


def _figure_host(content: Content, setup: Setup) -> ScenarioHost:
    from packs.playtest.figure_commands import FigureScenarioHost
    from packs.playtest.figure_recording import conditions_of
    from packs.runtime.variation import with_draws

    return FigureScenarioHost(with_draws(content, seed=setup.seed), conditions_of(setup))


def _table_host(content: Content, setup: Setup) -> ScenarioHost:
    from packs.playtest.table_commands import TableScenarioHost

    return TableScenarioHost(content)


def _map_recording(content: Content, run: Run) -> Recording:
    from packs.playtest.map_recording import MapRecording

    return MapRecording(content, run)


def _figure_recording(content: Content, run: Run) -> Recording:
    from packs.playtest.figure_recording import FigureRecording

    return FigureRecording(content, run)


def _no_recording(content: Content, run: Run) -> Recording:
    found = f"Nothing runs in {content.item}, so it has no state to record"
    raise Refusal(Finding(rule="usage", found=found, hint="`studio explain` shows its rows."))


SCENARIO_HOSTS: Mapping[Kind, Callable[[Content, Setup], ScenarioHost]] = {
    "map": _map_host,
    "film": _figure_host,
    "skin": _figure_host,
    "taunt": _figure_host,
    "data": _table_host,
}
RECORDINGS: Mapping[Kind, Callable[[Content, Run], Recording]] = {
    "map": _map_recording,
    "film": _figure_recording,
    "skin": _figure_recording,
    "taunt": _figure_recording,
    "data": _no_recording,
}


def scenario_host_for(content: Content, setup: Setup = _USUAL_SETUP) -> ScenarioHost:
    """Return the host that runs this content's scripts. A map's scenarios ignore `setup`, and always have seed 0."""
    return SCENARIO_HOSTS[content.kind.name](content, setup)


def record(content: Content, run: Run) -> Recording:
    """Return a run of the content, with no bots, to be iterated for its state on every tick."""
    return RECORDINGS[content.kind.name](content, run)
