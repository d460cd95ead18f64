"""A document's tags for the shop."""

import pytest

from packs.review.diff import diff
from packs.review.explain import explain
from packs.wire.pack import Pack
from tests.support.documents import FRAME, content_of, document, findings_of


def tagged(tags):
    return document("map", [FRAME], tags=tags)


def test_tags_are_packed_in_order_and_need_no_newer_app():
    content = content_of(tagged(["spooky", "halloween", "spooky"]))
    assert Pack.from_bytes(content.pack).document["tags"] == ["halloween", "spooky"]
    assert content.api == 1


def test_an_empty_list_gives_the_hash_of_a_document_with_no_tags():
    assert content_of(tagged([])).hash == content_of(document("map", [FRAME])).hash


@pytest.mark.parametrize(
    ("tags", "path", "rule"),
    [
        ("halloween", "/tags", "wrong-type"),
        ([7], "/tags/0", "wrong-type"),
        (["fine", "Not Fine"], "/tags/1", "bad-id"),
        ([f"tag-{number}" for number in range(17)], "/tags", "too-many"),
    ],
)
def test_bad_tags_are_refused_where_they_stand(tags, path, rule):
    [finding] = findings_of(tagged(tags))
    assert (finding.path, finding.rule) == (path, rule)


def test_a_reviewer_sees_tags_and_their_changes():
    before, after = content_of(tagged([])), content_of(tagged(["halloween"]))
    assert [change.sentence for change in diff(before, after).changes] == ["tags: none is now halloween."]
    assert "Tags for the shop\n  halloween" in str(explain(after))
