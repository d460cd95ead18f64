"""Tries inputs on a target and keeps one input for each fault, so that one run can find many."""

import hashlib
import signal
import traceback
from pathlib import Path
from types import FrameType

from packs.base.findings import Refusal
from packs.wire.errors import WireError
from tests.fuzz.target import ROOT, Target


class Hang(BaseException):
    """Not an Exception, which the code under trial might catch."""


class Trials:
    def __init__(self, target: Target, folder: Path) -> None:
        self._target, self._folder = target, folder
        self.runs = self.refusals = 0
        # Where each was raised, and the file that holds its input.
        self.faults: dict[str, Path] = {}
        folder.mkdir(parents=True, exist_ok=True)

    def attempt(self, data: bytes) -> None:
        self.runs += 1
        # CPU time, so that a busy machine makes no input hang.
        signal.signal(signal.SIGPROF, _hang)
        signal.setitimer(signal.ITIMER_PROF, self._target.patience)
        try:
            self._target.run(data)
        except (Refusal, WireError):
            self.refusals += 1
        except (Exception, Hang) as error:
            self._keep(data, error)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)

    def retry_earlier_faults(self) -> None:
        """Those that have been mended are forgotten."""
        for file in sorted(self._folder.glob("*.input")):
            self.attempt(file.read_bytes())
            if file not in self.faults.values():
                file.unlink()
                file.with_suffix(".txt").unlink(missing_ok=True)

    def _keep(self, data: bytes, error: BaseException) -> None:
        frames = traceback.extract_tb(error.__traceback__)
        ours = [each for each in frames if _is_ours(Path(each.filename))][-1]
        place = f"{type(error).__name__} at {Path(ours.filename).relative_to(ROOT)}:{ours.lineno}"
        if place not in self.faults:
            file = self.faults[place] = self._folder / f"{hashlib.sha256(data).hexdigest()[:12]}.input"
            file.write_bytes(data)
            report = "".join(traceback.format_exception(error))
            file.with_suffix(".txt").write_text(report, encoding="utf-8", errors="backslashreplace")
            print(f"  {place}: {file}", flush=True)


def _is_ours(file: Path) -> bool:
    return file.is_relative_to(ROOT) and "site-packages" not in file.parts and file != Path(__file__)


def _hang(number: int, frame: FrameType | None) -> None:
    raise Hang
