"""`python -m tests.drills [NAME...]` runs the drills whose function names are given, or all."""

import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from registry.demo.demo_registry import UnexpectedResult, expect
from tests.drills import controls, deployment, full_disk, outages, races, recoveries, rollouts
from tests.drills.processes import find_program
from tests.drills.scene import Scene, set_scene
from tests.drills.stack import running_stack

Drill = Callable[[Scene], None]

PROGRAMS = {"pg_ctl": "postgresql", "pg_dump": "postgresql", "redis-server": "redis-server", "caddy": "caddy"}
DRILLS: tuple[Drill, ...] = (
    controls.list_rollback,
    controls.kill_cascade,
    controls.formulas_off,
    controls.bad_signature,
    outages.origin_down,
    outages.registry_down,
    outages.redis_lost,
    outages.phones_stalled,
    outages.worker_ended,
    outages.postgres_restarted,
    outages.s3_failing,
    full_disk.database_disk_full,
    full_disk.temp_folder_full,
    rollouts.web_down_in_a_stage,
    rollouts.clock_jumped,
    rollouts.end_in_an_outage,
    races.racing_rules,
    recoveries.backup_restored,
    recoveries.bucket_rebuilt,
    recoveries.keys_rotated,
    races.many_agents,
    deployment.through_caddy,
    deployment.chunked_and_idle,
    deployment.unsafe_settings,
    deployment.clean_logs,
)


def attempt(drill: Drill, scene: Scene) -> str | None:
    """What went wrong, if anything. Each drill starts with every part up, and must leave the CDN right."""
    try:
        drill(scene)
        scene.stack.start()
        scene.until_ready()
        scene.phones.until_all("is current", lambda outcome: True)
        scene.until_published()
        scene.stack.packhouse("verify-cdn")
        expect(not scene.phones.broken, " ".join(scene.phones.broken[:3]))
    except UnexpectedResult as wrong:
        return str(wrong)
    except Exception:
        return traceback.format_exc()
    finally:
        scene.phones.broken.clear()
        scene.stack.start()
    return None


def main(names: list[str]) -> int:
    if missing := {name: package for name, package in PROGRAMS.items() if not find_program(name)}:
        packages = " ".join(dict.fromkeys(missing.values()))
        sys.exit(f"The drills need {', '.join(missing)}. On Debian or Ubuntu: apt-get install {packages}")
    by_name = {drill.__name__: drill for drill in DRILLS}
    if {"-h", "--help"} & set(names):
        print(__doc__, *(f"  {name:20}{drill.__doc__}" for name, drill in by_name.items()), sep="\n")
        return 0
    if unknown := set(names) - set(by_name):
        sys.exit(f"There is no drill {min(unknown)}. The drills are: {' '.join(by_name)}")
    chosen = [drill for name, drill in by_name.items() if name in names or not names]

    # Leaving by an exception ends everything that was started.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    folder, failed = Path(tempfile.mkdtemp(prefix="packhouse-drills-")), 0
    print(
        f"Starting PostgreSQL, Redis, S3, gunicorn, workers, beat and Caddy. Logs are in {folder}", flush=True
    )
    with running_stack(folder) as stack, set_scene(stack) as scene:
        print(f"\n{'Drill':82}{'Result':8}{'Seconds':>8}{'Splashes':>10}")
        for drill in chosen:
            started, splashes = time.monotonic(), scene.phones.splashes
            wrong = attempt(drill, scene)
            figures = f"{time.monotonic() - started:8.0f}{scene.phones.splashes - splashes:10}"
            print(f"{drill.__doc__:82}{'FAILED' if wrong else 'passed':8}{figures}", flush=True)
            if wrong:
                failed += 1
                print(f"    {wrong}", flush=True)
    print(f"\ndrills: {len(chosen) - failed} passed, {failed} failed")
    if not failed:
        shutil.rmtree(folder)
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
