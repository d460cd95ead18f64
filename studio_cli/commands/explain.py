"""Say in words what a document does, or what the rule of a finding means."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from packs.base.findings import Finding, nearest
from packs.base.rules import all_rules
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result

if TYPE_CHECKING:
    from studio_cli.folder.workspace import Loaded

_RULE_NAME = re.compile(r"[A-Za-z]+([-_][A-Za-z0-9]+)*")


def run(
    ctx: Context, what: Annotated[list[str], "Documents or folders, or a rule such as missing-unit."]
) -> Result:
    names = [word for word in what if _RULE_NAME.fullmatch(word) and not Path(word).exists()]
    known = all_rules() if names else {}
    rules = [{"rule": name, "meaning": known[name]} for name in names if name in known]
    errors = [_unknown(name, known) for name in names if name not in known]
    texts = [f"{each['rule']}: {each['meaning']}" for each in rules]
    documents: list[dict[str, Any]] = []
    if paths := [ctx.fenced(Path(word)) for word in what if word not in names]:
        from studio_cli.batch.incremental import each_source

        documents, mistakes = each_source(ctx, paths, "Explaining", _explain)
        errors += mistakes
        texts += [each.pop("text") for each in documents]
    return Result(data={"documents": documents, "rules": rules}, errors=errors, text="\n\n".join(texts))


def _explain(loaded: "Loaded") -> dict[str, Any]:
    from packs.review.explain import explain

    explanation = explain(loaded.content)
    return explanation.to_json() | {"text": str(explanation)}


def _unknown(name: str, rules: dict[str, str]) -> Finding:
    meant = nearest(name, rules)
    return Finding(
        rule="file-not-found",
        found=f"{name} is neither a rule nor a file",
        hint=f"Did you mean the rule {meant}?"
        if meant
        else "Give a document's path, or the `rule` of a finding.",
    )
