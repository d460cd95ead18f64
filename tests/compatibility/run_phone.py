"""Launches the phone of whichever code it runs on, for `mixed_versions`, with the lines of `run_registry`."""

import json
import sys
from pathlib import Path

from packs import phone as api


def launch(make_phone, config, store, action, argument):
    """Return what one launch of the app sees. `make_phone` has the signature of `Phone`."""
    device = api.Device(id="phone", platform="android", api=1)
    limits = api.Limits(retry_waits=(), splash_seconds=60)
    with make_phone(api.Config.from_bytes(config.encode()), Path(store), device, limits=limits) as phone:
        if action == "splash":
            outcome = phone.splash(want=argument)
            return [outcome.status, dict(outcome.items), outcome.formulas]
        if action == "join":
            with phone.join(api.Table.of(argument), sim_version=1) as seat:
                return sorted(seat.member.packs)
        with phone.load(argument) as load:
            load.confirm()
            return {name: file.read_bytes().hex() for name, file in load.pack.assets.items()}


if __name__ == "__main__":
    assert Path(api.__file__).is_relative_to(Path.cwd())
    for line in sys.stdin:
        print(json.dumps(launch(api.Phone, *json.loads(line))), flush=True)
