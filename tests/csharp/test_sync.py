"""`packhouse-phone sync`, beside `studio phone sync`."""

import json

from tests.csharp.programs import run


def test_a_missing_config_is_refused(runtime, tmp_path):
    flags = ["--config", tmp_path / "phone.json", "--store", tmp_path / "store", "--device", "d"]
    process = run("Packhouse.Cli", "sync", *flags, runtime=runtime)
    assert process.returncode == 1
    assert [error["rule"] for error in json.loads(process.stdout)["errors"]] == ["bad-phone-config"]
