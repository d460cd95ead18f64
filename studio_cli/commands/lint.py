"""Find what is valid but probably wrong: an unwired switch, an unused asset, a formula that is constant.

Its findings are warnings, so it exits 2 when it has any.
"""

from typing import Any

from packs.base.findings import Finding
from packs.base.hints import counted
from packs.review.lint import lint
from studio_cli.batch.incremental import describe_documents
from studio_cli.folder.scenario_mistakes import require_valid_scenarios
from studio_cli.folder.workspace import Docs, LoadedDocument
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(ctx: Context, docs: Docs) -> Result:
    """Lint the documents, and return all their warnings with a count for each document."""
    results, errors = describe_documents(ctx, docs, "Linting", _lint_document)
    warnings: list[Finding] = []
    documents = []
    for result in results:
        warnings += map(Finding.from_json, result["warnings"])
        documents.append(result | {"warnings": len(result["warnings"])})
    text = f"{counted(len(warnings), 'warning')} in {counted(len(documents), 'document')}."
    return Result(data={"documents": documents}, errors=errors, warnings=warnings, text=text)


def _lint_document(document: LoadedDocument) -> dict[str, Any]:
    """Return one document's warnings as JSON, in the order of their lines."""
    require_valid_scenarios(document)
    warnings = list(map(document.locate, lint(document.content, document.json)))
    warnings.sort(key=lambda warning: warning.line or 0)
    return {"warnings": [warning.to_json() for warning in warnings]}
