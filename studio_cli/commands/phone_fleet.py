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
from typing import Annotated, Any, NamedTuple

from packs.base.findings import Failure, Finding
from packs.phone import Config, Device, Outcome, Phone, Status
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.phone import shared_flags

_MAX_PHONES = 100_000
_PHONES_AT_ONCE = 4


class _Load(NamedTuple):
    """One phone's attempt to load one pack."""

    item: str
    pack: str
    failed: bool


@dataclass(frozen=True, slots=True)
class _Launch:
    """What happened on one simulated phone."""

    outcome: Outcome
    loads: list[_Load]
    unsent_reports: int


def run(
    ctx: Context,
    *,
    config: shared_flags.ConfigFlag,
    phones: Annotated[int, "How many phones."] = 200,
    failure_rate: Annotated[float, "The chance that a load fails, from 0 to 1."] = 0.0,
    item: Annotated[list[str] | None, "An item to fetch and load. By default, every required item."] = None,
    platform: shared_flags.PlatformFlag = "android",
    api: shared_flags.ApiFlag = None,
    seed: Annotated[int, "Decides the device ids and which loads fail."] = 0,
) -> Result:
    """Launch each simulated phone once, and total what they loaded and reported."""
    if not 1 <= phones <= _MAX_PHONES:
        raise shared_flags.wrong_flag("--phones", phones, f"a number from 1 to {_MAX_PHONES}")
    if not 0 <= failure_rate <= 1:
        raise shared_flags.wrong_flag("--failure-rate", failure_rate, "a number from 0 to 1, such as 0.25")
    phone_config = shared_flags.read_config(config)
    items = shared_flags.check_items("--item", item)
    base_device = shared_flags.device_from_flags(None, platform, api)

    def launch_by_number(number: int) -> _Launch:
        device = replace(base_device, id=f"fleet-{seed}-{number}")
        return _launch_phone(phone_config, device, items, failure_rate)

    # One phone goes first, so that a CDN out of reach costs one wait and not hundreds.
    first_launch = launch_by_number(0)
    if first_launch.outcome.status in (Status.OFFLINE, Status.UNTRUSTED):
        raise Failure(*shared_flags.outcome_findings(first_launch.outcome))
    launches = [first_launch]
    with ThreadPoolExecutor(_PHONES_AT_ONCE) as pool:
        for launch in pool.map(launch_by_number, range(1, phones)):
            launches.append(launch)
            ctx.progress("Launching phones", len(launches), phones)

    result = _summarise_launches(launches, seed)
    if failure_rate and phone_config.channel != "live":
        warning = Finding(
            rule="fleet-not-live",
            found=f"These are phones of {phone_config.channel}, and only reports from live can hold a rollout",
            hint="Make the config with `studio phone config --channel live`.",
        )
        return replace(result, warnings=[*result.warnings, warning])
    return result


def _launch_phone(config: Config, device: Device, items: list[str], failure_rate: float) -> _Launch:
    """Sync a new store, load `items` (or all that it got, if none is named), and report each load."""
    loads = []
    with tempfile.TemporaryDirectory() as store, Phone(config, Path(store), device) as phone:
        outcome = phone.splash(want=items)
        for item, pack in outcome.items.items():
            if items and item not in items:
                continue
            fails = random.Random(f"{device.id} {pack}").random() < failure_rate
            with phone.load(item) as load:
                if fails:
                    load.fail()
                else:
                    load.confirm()
            loads.append(_Load(item, pack, fails))
        phone.wait()
        return _Launch(outcome, loads, phone.unsent_reports)


def _summarise_launches(launches: list[_Launch], seed: int) -> Result:
    """Return the fleet's totals, with one warning for each way in which a sync fell short."""
    loads: list[_Load] = []
    status_counts: Counter[str] = Counter()
    last_outcome_by_status = {}
    unsent = 0
    for launch in launches:
        loads += launch.loads
        status_counts[launch.outcome.status.value] += 1
        last_outcome_by_status[launch.outcome.status] = launch.outcome
        unsent += launch.unsent_reports

    warnings = []
    for outcome in last_outcome_by_status.values():
        warnings += shared_flags.outcome_findings(outcome)
    if unsent:
        hint = "Check that the config's `reports` is set, and that the registry is running there."
        warnings.append(Finding(rule="reports-not-sent", found=f"{unsent} reports were not sent", hint=hint))

    packs = _count_loads_by_pack(loads)
    reports = len(loads) - unsent
    lines = [f"{len(launches)} phones sent {reports} reports"]
    for row in packs:
        lines.append(f"{row['item']}  {row['hash']:.12}  {row['loaded']} loaded, {row['failed']} failed")
    data = {"phones": len(launches), "statuses": dict(status_counts), "packs": packs, "reports": reports}
    return Result(data=data, warnings=warnings, seed=seed, text="\n".join(lines))


def _count_loads_by_pack(loads: list[_Load]) -> list[dict[str, Any]]:
    """Return a row for each pack with how often it loaded and failed, sorted by item and hash."""
    counts = Counter(loads)
    rows = []
    for item, pack in sorted({(load.item, load.pack) for load in counts}):
        loaded = counts[_Load(item, pack, failed=False)]
        failed = counts[_Load(item, pack, failed=True)]
        rows.append({"item": item, "hash": pack, "loaded": loaded, "failed": failed})
    return rows
