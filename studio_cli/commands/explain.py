"""Say in words what a document does, or what the rule of a finding means."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from packs.base.findings import Finding, nearest
from packs.base.rules import all_rules
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result

if TYPE_CHECKING:
    from studio_cli.folder.workspace import LoadedDocument

_RULE_NAME = re.compile(r"[A-Za-z]+([-_][A-Za-z0-9]+)*")


def run(
    ctx: Context, what: Annotated[list[str], "Documents or folders, or a rule such as missing-unit."]
) -> Result:
    """Explain each rule and each document. A word is a rule if it looks like one and no file has that name."""
    rule_names = []
    paths = []
    for word in what:
        if _RULE_NAME.fullmatch(word) and not Path(word).exists():
            rule_names.append(word)
        else:
            paths.append(ctx.fenced(Path(word)))

    rules, errors = _look_up_rules(rule_names)
    paragraphs = [f"{rule['rule']}: {rule['meaning']}" for rule in rules]
    documents: list[dict[str, Any]] = []
    if paths:
        from studio_cli.batch.incremental import describe_documents

        documents, document_errors = describe_documents(ctx, paths, "Explaining", _explain_document)
        errors += document_errors
        for document in documents:
            paragraphs.append(document.pop("text"))
    return Result(data={"documents": documents, "rules": rules}, errors=errors, text="\n\n".join(paragraphs))


def _look_up_rules(names: list[str]) -> tuple[list[dict[str, str]], list[Finding]]:
    """Return the meaning of each known rule, and a finding for each unknown name."""
    if not names:
        return [], []
    meanings = all_rules()
    rules = []
    errors = []
    for name in names:
        if name in meanings:
            rules.append({"rule": name, "meaning": meanings[name]})
        else:
            errors.append(_unknown_name(name, meanings))
    return rules, errors


def _explain_document(document: "LoadedDocument") -> dict[str, Any]:
    """Return a document's explanation as JSON, with the version for people under `text`."""
    from packs.review.explain import explain

    explanation = explain(document.content)
    return explanation.to_json() | {"text": str(explanation)}


def _unknown_name(name: str, meanings: dict[str, str]) -> Finding:
    """Return the finding for a word that is neither a rule nor a file."""
    suggestion = nearest(name, meanings)
    if suggestion:
        hint = f"Did you mean the rule {suggestion}?"
    else:
        hint = "Give a document's path, or the `rule` of a finding."
    return Finding(rule="file-not-found", found=f"{name} is neither a rule nor a file", hint=hint)
