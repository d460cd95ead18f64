"""Find every mistake in documents.

Each finding has its line and a hint. Advice on matters of taste is `studio lint`'s.
"""

from typing import Any

from studio_cli.batches import each_document
from studio_cli.context import Context
from studio_cli.result import Result
from studio_cli.scenarios import require_sound_scenarios
from studio_cli.workspace import Docs, Named, duplicates


def run(ctx: Context, docs: Docs) -> Result:
    valid, errors = each_document(ctx, docs, "Validating", _validate)
    errors += duplicates(docs, [(each["item"], each["file"]) for each in valid])
    text = "\n".join(f"{each['file']}: {each['item']} is valid" for each in valid)
    return Result(data={"documents": valid}, errors=errors, text=text)


def _validate(file: Named) -> dict[str, Any] | None:
    loaded = file.load()
    if loaded is None:
        return None
    require_sound_scenarios(loaded)
    return {"file": str(file.path), "item": loaded.built.document.item}
