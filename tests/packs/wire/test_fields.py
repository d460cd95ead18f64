import re

import pytest

from packs.wire.errors import Malformed
from packs.wire.fields import decode, encode


@pytest.mark.parametrize("pattern", [None, re.compile(r"\S+")])
@pytest.mark.parametrize("text", ["a\0", "a\ud800", "\udfffa"], ids=ascii)
def test_text_that_cannot_be_stored_is_malformed(text, pattern):
    with pytest.raises(Malformed, match="name must be text with no NUL and no lone surrogate"):
        decode(encode({"name": text}), "the file").text("name", pattern)


def test_any_other_text_is_read_as_it_was_written():
    assert decode(encode({"name": "é\n😀"}), "the file").text("name") == "é\n😀"
