"""Runs work on an author's bytes in a child process: with limits, an empty environment and no database."""

import json
import logging
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from django.conf import settings
from django.db import InterfaceError, OperationalError

from packs.base.findings import Finding, Refusal
from registry.access.profiles import current_profile
from registry.models import Blob, Revision

logger = logging.getLogger(__name__)

# PostgreSQL cannot store NUL, and UTF-8 cannot hold half a character.
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def files_of(revisions: Iterable[Revision]) -> set[str]:
    """The hashes of these packs, of all that they pin, and of all their assets."""
    chosen = list(revisions)
    packs = {*chosen, *Revision.objects.filter(dependents__in=chosen)}
    assets = Blob.objects.filter(revisions__in=packs).values_list("hash", flat=True)
    return {revision.hash for revision in packs} | set(assets)


def run_sandboxed(
    task: Literal["examine", "render"], arguments: Mapping[str, str], *, files: Iterable[str]
) -> Any:
    """The answer of that task in `child.py`, which can read just these blobs. Its refusal is raised here."""
    seconds, megabytes = settings.PACKHOUSE_GATE_SECONDS, settings.PACKHOUSE_GATE_MEGABYTES
    job = {
        "task": task,
        "arguments": arguments,
        "profile": current_profile().source,
        "limits": [seconds, megabytes],
    }
    with tempfile.TemporaryDirectory(prefix="packhouse-") as folder:
        for hash, data in (
            Blob.objects.filter(hash__in=files).values_list("hash", "data").iterator(chunk_size=4)
        ):
            Path(folder, hash).write_bytes(data)
        try:
            child = subprocess.run(
                [sys.executable, "-P", "-m", "registry.intake.child"],
                input=json.dumps(job).encode(),
                capture_output=True,
                cwd=folder,
                env=_environment(),
                # The child limits its own processor time. On a busy machine that takes longer by the clock.
                timeout=3 * seconds,
            )
        except subprocess.TimeoutExpired:
            raise did_not_finish(f"took more than {3 * seconds} s") from None
    if child.returncode != 0:
        logger.error(
            "The task %s on %s failed:\n%s", task, arguments, child.stderr.decode(errors="replace")[-4000:]
        )
        raise did_not_finish(f"ran out of its {megabytes} MB or {seconds} s, or crashed")
    answer = json.loads(child.stdout)
    if "findings" in answer:
        raise Refusal(*map(_storable_finding, answer["findings"]))
    return answer["value"]


@contextmanager
def crash_as_refusal(work: str) -> Iterator[None]:
    """A fault that one pack meets must end the work on that pack, or it would stop its queue at every turn."""
    try:
        yield
    except (Refusal, OperationalError, InterfaceError):
        # A database that is away is no fault of the pack's, which keeps its place.
        raise
    except Exception:
        logger.exception("%s failed", work)
        raise did_not_finish("crashed") from None


def did_not_finish(how: str) -> Refusal:
    hint = (
        "Publish again. If it happens again, make the document smaller, or ask an operator to read the log."
    )
    return Refusal(
        Finding(rule="check-unfinished", found=f"The registry's work on this pack {how}", hint=hint)
    )


def _storable_finding(finding: Mapping[str, Any]) -> Finding:
    """A finding may quote any character of an author's source."""
    texts = {key: _UNSTORABLE.sub("\ufffd", text) for key, text in finding.items() if isinstance(text, str)}
    return Finding.from_json({**finding, **texts})


def _environment() -> dict[str, str]:
    needed_to_start = {
        name: os.environ[name] for name in ("SYSTEMROOT", "LD_LIBRARY_PATH") if name in os.environ
    }
    # NumPy, which decodes sound, would otherwise reserve memory for a thread on every core.
    return {"PYTHONPATH": str(Path(__file__).parents[2]), "OPENBLAS_NUM_THREADS": "1", **needed_to_start}
