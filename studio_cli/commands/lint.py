"""Find what is valid but probably wrong: an unwired switch, an unused asset, a formula that is constant.

Its findings are warnings, so it exits 2 when it has any.
"""

from packs.base.findings import Refusal
from packs.base.wording import counted
from packs.review.lint import lint
from studio_cli.context import Context
from studio_cli.result import Result
from studio_cli.scenarios import require_sound_scenarios
from studio_cli.workspace import Docs, load_documents


def run(ctx: Context, docs: Docs) -> Result:
    loaded, errors = load_documents(ctx, docs)
    warnings, documents = [], []
    for each in loaded:
        try:
            require_sound_scenarios(each)
            found = sorted(map(each.locate, lint(each.content)), key=lambda finding: finding.line or 0)
        except Refusal as refusal:
            errors += map(each.locate, refusal.findings)
            continue
        warnings += found
        documents.append({"file": str(each.path), "item": each.content.item, "warnings": len(found)})
    text = f"{counted(len(warnings), 'warning')} in {counted(len(documents), 'document')}."
    return Result(data={"documents": documents}, errors=errors, warnings=warnings, text=text)
