"""Documents with mistakes in them: each builds, or is refused with findings that can be printed."""

import json

from packs.base.findings import Refusal
from tests.fuzz.target import Target, shipped_documents
from tests.fuzz.workshop import built_of

TRACED = ("packs.documents.",)


def run(data: bytes) -> None:
    try:
        assert built_of(data).content.hash
    except Refusal as refusal:
        assert refusal.findings and all(finding.hint for finding in refusal.findings)
        json.dumps([finding.to_json() for finding in refusal.findings], ensure_ascii=False).encode()
        raise


TARGET = Target(run=run, seeds=shipped_documents)
