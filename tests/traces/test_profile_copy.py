import json
from pathlib import Path

from packs.engine.loading import builtin_profile
from packs.packing.profile_export import export_profile

COPY = "conformance/runtime/profile.json"


def test_the_kit_has_the_export_of_the_built_in_profile():
    stored = json.loads((Path(__file__).parents[2] / COPY).read_text(encoding="utf-8"))
    is_current = stored == json.loads(json.dumps(export_profile(builtin_profile())))
    assert is_current, f"Run: studio profile export --out {COPY}"
