"""Find every mistake in documents.

Each finding has its line and a hint. Advice on matters of taste is `studio lint`'s.
"""

from typing import Any

from studio_cli.batch.incremental import each_source
from studio_cli.folder.scenario_mistakes import require_valid_scenarios
from studio_cli.folder.workspace import Docs, Loaded
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(ctx: Context, docs: Docs) -> Result:
    valid, errors = each_source(ctx, docs, "Validating", _validate)
    text = "\n".join(f"{each['file']}: {each['item']} is valid" for each in valid)
    return Result(data={"documents": valid}, errors=errors, text=text)


def _validate(loaded: Loaded) -> dict[str, Any]:
    require_valid_scenarios(loaded)
    return {}
