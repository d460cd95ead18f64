"""Gives the C# phone the API of `packs.phone`, so that the same code can drive either."""

import re
import time
from collections.abc import Callable, Collection
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

from packs.phone import (
    Config,
    Device,
    Limits,
    Member,
    NotPlayable,
    OpenPack,
    Outcome,
    Progress,
    Status,
    Table,
)
from packs.phone.outcome import ProgressCallback
from tests.csharp.driver import CSharpError, Driver


class _Remote:
    """An object in the driver's process, which lasts until it is closed."""

    def __init__(self, driver: Driver, number: int) -> None:
        self._driver = driver
        self._number = number
        self._is_open = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self._call("close")

    def _call(self, name: str, **arguments: Any) -> Any:
        try:
            return self._driver.call(name, on=self._number, **arguments)
        except CSharpError as error:
            if error.name == "NotPlayableException":
                raise NotPlayable(str(error)) from None
            raise

    def _call_with_progress(self, name: str, progress: ProgressCallback | None, **arguments: Any) -> Any:
        """Make a call, and when it has returned, tell `progress` all that it reported."""
        result = self._call(name, **arguments)
        for report in self._driver.call("takeProgress"):
            if progress:
                progress(Progress(**report))
        return result


class CSharpLoad(_Remote):
    def __init__(self, driver: Driver, number: int) -> None:
        super().__init__(driver, number)
        pack = self._call("pack")
        self.pack = _read_pack(pack)
        self.asset_descriptions = pack["descriptions"]

    @property
    def revision(self) -> int:
        return int(self._call("revision"))

    @property
    def until(self) -> int | None:
        until: int | None = self._call("until")
        return until

    def confirm(self) -> None:
        self._call("confirm")

    def fail(self) -> None:
        self._call("fail")


class CSharpSeat(_Remote):
    @property
    def member(self) -> Member:
        return Member.from_json(self._call("member"))

    def change(self, table: Table, *, progress: ProgressCallback | None = None) -> Member:
        return Member.from_json(self._call_with_progress("change", progress, table=table.to_json()))

    def load(self, pack: str) -> CSharpLoad:
        return CSharpLoad(self._driver, self._call("load", pack=pack))


class CSharpPhone(_Remote):
    """One run of an app with the C# phone. Its clock stands at the time when it was opened."""

    def __init__(
        self,
        driver: Driver,
        config: Config,
        store: Path | str,
        device: Device,
        *,
        owned: Collection[str] = (),
        shipped: Path | str | None = None,
        limits: Limits | None = None,
        clock: Callable[[], float] = time.time,
        disk: dict[str, int | bool] | None = None,
    ) -> None:
        number = driver.call(
            "open",
            disk=disk,
            config=config.to_bytes().decode(),
            store=str(store),
            shipped=shipped and str(shipped),
            device=asdict(device),
            items=list(owned),
            limits=_write_limits(limits or Limits()),
            now=int(clock()),
        )
        super().__init__(driver, number)

    def splash(self, *, want: Collection[str] = (), progress: ProgressCallback | None = None) -> Outcome:
        return _read_outcome(self._call_with_progress("splash", progress, items=list(want)))

    def fetch(self, *items: str, progress: ProgressCallback | None = None) -> Outcome:
        return _read_outcome(self._call_with_progress("fetch", progress, items=items))

    def resume(self) -> None:
        self._call("resume")

    def wait(self) -> Outcome | None:
        result = self._call("wait")
        if result is None:
            return None
        return _read_outcome(result)

    def own(self, *items: str) -> None:
        self._call("own", items=items)

    def set_audience(self, *, region: str | None, app_version: str | None, tags: Collection[str]) -> None:
        self._call("setAudience", region=region, app_version=app_version, tags=list(tags))

    def ends(self) -> dict[str, int]:
        return dict(self._call("ends"))

    @property
    def formulas(self) -> bool:
        return bool(self._call("formulas"))

    def items(self) -> dict[str, str]:
        return dict(self._call("items"))

    def skipped(self, *want: str) -> dict[str, str]:
        reasons = self._call("skipped", items=want)
        return {item: _hyphenate(reason) for item, reason in reasons.items()}

    def splash_size(self, *, want: Collection[str] = ()) -> int:
        return int(self._call("splashSize", items=list(want)))

    def download_size(self, *items: str) -> int:
        return int(self._call("downloadSize", items=items))

    def clear_unused(self) -> int:
        return int(self._call("clearUnused"))

    def load(self, item: str) -> CSharpLoad:
        return CSharpLoad(self._driver, self._call("load", item=item))

    def join(self, table: Table, *, sim_version: int, progress: ProgressCallback | None = None) -> CSharpSeat:
        number = self._call_with_progress("join", progress, table=table.to_json(), simVersion=sim_version)
        return CSharpSeat(self._driver, number)


class CSharpLocalPacks(_Remote):
    """The editor mode, which plays a folder that `studio pack --out` wrote."""

    def __init__(self, driver: Driver, folder: Path, device: Device) -> None:
        super().__init__(driver, driver.call("openLocal", folder=str(folder), device=asdict(device)))

    def splash(self, *, want: Collection[str] = ()) -> Outcome:
        return _read_outcome(self._call("splash", items=list(want)))

    def load(self, item: str) -> CSharpLoad:
        return CSharpLoad(self._driver, self._call("load", item=item))


def _write_limits(limits: Limits) -> dict[str, Any]:
    """Return the limits with their times in milliseconds."""
    return {
        "splash": round(limits.splash_seconds * 1000),
        "stall": round(limits.stall_seconds * 1000),
        "retryWaits": [round(seconds * 1000) for seconds in limits.retry_waits],
        "storeBytes": limits.store_bytes,
        "connections": limits.connections,
        "fetchAhead": limits.fetch_ahead,
    }


def _read_outcome(result: dict[str, Any]) -> Outcome:
    return Outcome(
        status=Status(result["status"].lower()),
        items=result["items"],
        formulas=result["formulas"],
        problems=tuple(result["problems"]),
    )


def _read_pack(pack: dict[str, Any]) -> OpenPack:
    return OpenPack(
        item=pack["item"],
        hash=pack["hash"],
        document=pack["document"],
        assets={name: Path(location) for name, location in pack["assets"].items()},
        deps={item: _read_pack(dependency) for item, dependency in pack["deps"].items()},
    )


def _hyphenate(name: str) -> str:
    """Turn a name such as `NeedsNewerApp` into `needs-newer-app`."""
    return re.sub(r"(?<=.)(?=[A-Z])", "-", name).lower()
