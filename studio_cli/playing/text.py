"""Says what happened in a run of `studio play`, for people."""

from collections.abc import Iterator, Mapping
from typing import Any

from packs.base.hints import listed, quoted
from packs.base.plain_text import join_lines
from packs.base.units import format_quantity
from packs.playtest.bots.bot import STUCK


def describe_run(run: Mapping[str, Any]) -> str:
    """Return a run's length, its bots' metrics if it had bots, and the values that its script got."""
    if "bots" in run:
        lines = [f"{run['item']}: {run['ticks']} ticks with {run['bots']} bots, digest {run['digest']}"]
    else:
        lines = [f"{run['item']}: {run['ticks']} ticks of story time"]
    lines.append(f"  state hash {run['stateHash']}")
    if run.get("bots"):
        lines.extend(_describe_metrics(run["metrics"]))
    elif "metrics" in run and run["metrics"]["deaths"]:
        lines.append(_describe_deaths(run["metrics"]))
    for value in run["values"]:
        lines.append(f"  {value['at']}: {value['get']} is {quoted(value['value'])}")
    return join_lines(lines)


def _describe_metrics(metrics: Mapping[str, Any]) -> Iterator[str]:
    yield f"  coverage {metrics['coverage']:.0%}, peak cost {metrics['peakCost']}"
    yield _describe_deaths(metrics)
    meetings = []
    for spawn, time in metrics["firstMeetingBySpawn"].items():
        if time is None:
            meetings.append(f"{spawn} never")
        else:
            meetings.append(f"{spawn} {time}s")
    yield f"  first meeting: {listed(meetings)}"
    grace = format_quantity(STUCK, "time")
    yield f"  stuck for {metrics['timeStuck']}s: all bots' waiting, past the first {grace} of each wait"
    yield from map(_describe_delay, metrics["stuck"])


def _describe_deaths(metrics: Mapping[str, Any]) -> str:
    deaths = [f"{count} by {cause}" for cause, count in metrics["deathsByHazard"].items()]
    return f"  deaths: {listed(deaths)}"


def _describe_delay(delay: Mapping[str, Any]) -> str:
    reason = "with no route to its goal"
    if delay["waitingFor"]:
        reason = f"waiting for {delay['waitingFor']}"
    place = f"on {delay['on']} at ({', '.join(delay['at'])})"
    return f"    {delay['time']}s: bot {delay['bot']} from {delay['spawn']}, {place}, {reason}"
