"""Find every mistake in documents.

Each finding has its line and a hint. Advice on matters of taste is `studio lint`'s.
"""

from typing import Any

from packs.base.plain_text import join_lines
from studio_cli.batch.incremental import describe_documents
from studio_cli.folder.scenario_mistakes import require_valid_scenarios
from studio_cli.folder.workspace import Docs, LoadedDocument
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(ctx: Context, docs: Docs) -> Result:
    """Build the documents, and return the valid ones with the errors of the others."""
    valid, errors = describe_documents(ctx, docs, "Validating", _check_scenarios)
    text = join_lines(f"{document['file']}: {document['item']} is valid" for document in valid)
    return Result(data={"documents": valid}, errors=errors, text=text)


def _check_scenarios(document: LoadedDocument) -> dict[str, Any]:
    """Check the scenarios, which building alone does not. A valid document has nothing more to report."""
    require_valid_scenarios(document)
    return {}
