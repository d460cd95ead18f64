"""The table of how each kind is previewed."""

from packs.engine.kinds import KINDS
from packs.preview.kinds import PREVIEWS_BY_KIND


def test_every_kind_of_document_has_a_preview():
    assert PREVIEWS_BY_KIND.keys() == KINDS.keys()
