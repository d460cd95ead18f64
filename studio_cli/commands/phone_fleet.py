"""Rehearse a rollout with many simulated phones.

Each syncs a new store, loads what it got, and reports to the registry. Enough failures hold the rollout,
which `studio status ITEM` then shows. The reports count like real ones: use a rehearsal's registry.
"""

import random
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from packs.base.findings import Failure, Finding
from packs.phone import Config, Device, Outcome, Phone, Status
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.phone import shared_flags as shared

_MAX_PHONES = 100_000
_AT_ONCE = 4


@dataclass(frozen=True, slots=True)
class _Launch:
    outcome: Outcome
    # Item, pack, and whether it failed.
    loads: list[tuple[str, str, bool]]
    unsent: int


def run(
    ctx: Context,
    *,
    config: shared.ConfigFlag,
    phones: Annotated[int, "How many phones."] = 200,
    failure_rate: Annotated[float, "The chance that a load fails, from 0 to 1."] = 0.0,
    item: Annotated[list[str] | None, "An item to fetch and load. By default, every required item."] = None,
    platform: shared.PlatformFlag = "android",
    api: shared.ApiFlag = None,
    seed: Annotated[int, "Decides the device ids and which loads fail."] = 0,
) -> Result:
    if not 1 <= phones <= _MAX_PHONES:
        raise shared.wrong_flag("--phones", phones, f"a number from 1 to {_MAX_PHONES}")
    if not 0 <= failure_rate <= 1:
        raise shared.wrong_flag("--failure-rate", failure_rate, "a number from 0 to 1, such as 0.25")
    settings, items = shared.read_config(config), shared.check_items("--item", item)
    model = shared.device_from(None, platform, api)

    def launch(number: int) -> _Launch:
        return _launch(settings, replace(model, id=f"fleet-{seed}-{number}"), items, failure_rate)

    # One phone goes ahead, so that a CDN out of reach costs one wait and not hundreds.
    launches = [launch(0)]
    if launches[0].outcome.status in (Status.OFFLINE, Status.UNTRUSTED):
        raise Failure(*shared.findings_of(launches[0].outcome))
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        for launched in pool.map(launch, range(1, phones)):
            launches.append(launched)
            ctx.progress("Launching phones", len(launches), phones)
    result = _result(launches, seed)
    if failure_rate and settings.channel != "live":
        found = f"These are phones of {settings.channel}, and only reports from live can hold a rollout"
        hint = "Make the config with `studio phone config --channel live`."
        return replace(
            result, warnings=[*result.warnings, Finding(rule="fleet-not-live", found=found, hint=hint)]
        )
    return result


def _launch(config: Config, device: Device, items: list[str], failure_rate: float) -> _Launch:
    loads = []
    with tempfile.TemporaryDirectory() as store, Phone(config, Path(store), device) as phone:
        outcome = phone.splash(want=items)
        for item, pack in outcome.items.items():
            if item in items or not items:
                fails = random.Random(f"{device.id} {pack}").random() < failure_rate
                with phone.load(item) as load:
                    (load.fail if fails else load.confirm)()
                loads.append((item, pack, fails))
        phone.wait()
        return _Launch(outcome, loads, phone.unsent_reports)


def _result(launches: list[_Launch], seed: int) -> Result:
    counts = Counter(load for launched in launches for load in launched.loads)
    packs: list[dict[str, Any]] = [
        {"item": item, "hash": pack, "loaded": counts[item, pack, False], "failed": counts[item, pack, True]}
        for item, pack in sorted({load[:2] for load in counts})
    ]
    statuses = Counter(launched.outcome.status.value for launched in launches)
    one_of_each = {launched.outcome.status: launched.outcome for launched in launches}
    warnings = [finding for outcome in one_of_each.values() for finding in shared.findings_of(outcome)]
    unsent = sum(launched.unsent for launched in launches)
    if unsent:
        hint = "Check that the config's `reports` is set, and that the registry is running there."
        warnings.append(Finding(rule="reports-not-sent", found=f"{unsent} reports were not sent", hint=hint))
    reports = counts.total() - unsent
    lines = [f"{len(launches)} phones sent {reports} reports"]
    lines += ["{item}  {hash:.12}  {loaded} loaded, {failed} failed".format(**row) for row in packs]
    data = {"phones": len(launches), "statuses": dict(statuses), "packs": packs, "reports": reports}
    return Result(data=data, warnings=warnings, seed=seed, text="\n".join(lines))
