"""Runs work on an author's files in a child process that has limits, an empty environment and no database."""

import errno
import json
import logging
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Literal

from django.conf import settings

from packs.base.findings import Finding, Refusal
from registry.access.profiles import current_profile
from registry.models import Blob, Revision
from registry.outages import as_outage, disk_outage

logger = logging.getLogger(__name__)

# PostgreSQL cannot store NUL, and UTF-8 cannot hold half a character.
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")

# The child limits its own processor time. On a busy machine, using that up takes longer by the clock.
_CLOCK_SECONDS_PER_CPU_SECOND = 3
_MAX_LOGGED_CHARACTERS = 4000
# On Windows, Pillow finds the system's fonts through WINDIR.
_VARIABLES_PYTHON_NEEDS = ("SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH")


def files_needed_by(revisions: Iterable[Revision]) -> set[str]:
    """Return the hashes of these packs, of the packs that they pin at any depth, and of all their assets."""
    roots = list(revisions)
    packs = {*roots, *Revision.objects.filter(dependents__in=roots)}
    pack_hashes = {revision.hash for revision in packs}
    asset_hashes = Blob.objects.filter(revisions__in=packs).values_list("hash", flat=True)
    return pack_hashes | set(asset_hashes)


def run_sandboxed(
    task: Literal["examine", "render"], arguments: Mapping[str, str], *, files: Iterable[str]
) -> Any:
    """Run a task of `child.py` in a child process, and return its result.

    The child is given only the blobs whose hashes are in `files`. Raises `Refusal` if the task refuses the
    pack, goes over a limit, or crashes.
    """
    seconds = settings.PACKHOUSE_GATE_SECONDS
    megabytes = settings.PACKHOUSE_GATE_MEGABYTES
    job = {
        "task": task,
        "arguments": arguments,
        "profile": current_profile().source,
        "limits": [seconds, megabytes],
    }
    with _folder_of_blobs(files) as folder:
        child = _run_child(job, folder, timeout=_CLOCK_SECONDS_PER_CPU_SECOND * seconds)
    if child.returncode != 0:
        end_of_stderr = child.stderr.decode(errors="replace")[-_MAX_LOGGED_CHARACTERS:]
        logger.error("The task %s on %s failed:\n%s", task, arguments, end_of_stderr)
        raise unfinished_refusal(f"ran out of its {megabytes} MB or {seconds} s, or crashed")
    answer = json.loads(child.stdout)
    if "findings" in answer:
        findings = [_storable_finding(finding) for finding in answer["findings"]]
        raise Refusal(*findings)
    return answer["value"]


@contextmanager
def crash_as_refusal(work: str) -> Iterator[None]:
    """Log an unexpected exception, and raise a `Refusal` in its place. `work` describes the work in the log.

    A crash must end the work on the pack that caused it. Otherwise that pack would block its queue for ever.
    An `Outage` is raised as it is: that is not the pack's fault, so the pack keeps its place in the queue.
    """
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        outage = as_outage(error)
        if outage:
            raise outage from None
        logger.exception("%s failed", work)
        raise unfinished_refusal("crashed") from None


def unfinished_refusal(what_happened: str) -> Refusal:
    """Return the refusal for work on a pack that did not finish, because it "crashed", for example."""
    found = f"The registry's work on this pack {what_happened}"
    hint = (
        "Publish again. If it happens again, make the document smaller, or ask an operator to read the log."
    )
    return Refusal(Finding(rule="check-unfinished", found=found, hint=hint))


@contextmanager
def _folder_of_blobs(hashes: Iterable[str]) -> Iterator[str]:
    """Yield a temporary folder that holds these blobs, each named by its hash. Raises `Outage` if it cannot."""
    blobs = Blob.objects.filter(hash__in=hashes).values_list("hash", "data")
    with ExitStack() as cleanup:
        try:
            folder = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="packhouse-"))
            for blob_hash, data in blobs.iterator(chunk_size=4):
                Path(folder, blob_hash).write_bytes(data)
        except OSError as error:
            reason = os.strerror(error.errno or errno.EIO)
            raise disk_outage(f"The registry cannot write to its temporary folder ({reason})") from None
        yield folder


def _run_child(job: Mapping[str, Any], folder: str, *, timeout: int) -> subprocess.CompletedProcess[bytes]:
    """Run `child.py` on the job, in the folder. Raises `Refusal` if it takes more than `timeout` seconds."""
    try:
        return subprocess.run(
            [sys.executable, "-P", "-m", "registry.intake.child"],
            input=json.dumps(job).encode(),
            capture_output=True,
            cwd=folder,
            env=_child_environment(),
            timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        raise unfinished_refusal(f"took more than {timeout} s") from None


def _storable_finding(finding_json: Mapping[str, Any]) -> Finding:
    """Read a finding from the child, and replace the characters that a database cannot store.

    A finding may quote any character of an author's source.
    """
    cleaned = dict(finding_json)
    for key, value in finding_json.items():
        if isinstance(value, str):
            cleaned[key] = _UNSTORABLE.sub("\ufffd", value)
    return Finding.from_json(cleaned)


def _child_environment() -> dict[str, str]:
    """Return the few environment variables that the child needs in order to start."""
    environment = {
        "PYTHONPATH": str(Path(__file__).parents[2]),
        # NumPy, which decodes sound, would otherwise reserve memory for a thread on every core.
        "OPENBLAS_NUM_THREADS": "1",
    }
    for name in _VARIABLES_PYTHON_NEEDS:
        if name in os.environ:
            environment[name] = os.environ[name]
    return environment
