"""`studio observe` on more than one document."""

import pytest

from tests.support.content_folder import TINY, write
from tests.support.studio import ok, studio
from tests.support.transactions import DOC, VAULT

pytestmark = pytest.mark.usefixtures("content_folder")


def test_it_takes_several_documents_or_a_folder():
    files = [write(f"maps/{name}.json", VAULT) for name in "abc"]
    write("maps/notes.json", [])
    each = [ok("observe", file) for file in files]
    assert ok("observe", "maps") == ok("observe", *files) == {"documents": each}


def test_in_a_folder_a_block_is_shown_from_the_documents_that_have_it():
    write(DOC, VAULT)
    write("other.json", TINY)
    assert [each["file"] for each in ok("observe", ".", "--block", "door")["documents"]] == ["doc.json"]
    assert set(studio("observe", ".", "--block", "nowhere").rules) == {"unknown-reference"}
