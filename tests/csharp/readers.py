"""Gives the same bytes to the readers of both phones, and checks that they agree. The tests and `make fuzz` use it."""

import base64
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from packs.wire.dsse import Signed
from packs.wire.envelope import Envelope
from packs.wire.errors import WireError
from packs.wire.fields import MAX_INTEGER, decode, parse
from packs.wire.head import Head
from packs.wire.lists import Page, read_content_list, read_kill_list
from packs.wire.pack import Pack
from packs.wire.root import ROOT_TYPE, Root
from tests.csharp.driver import CSharpError, Driver, to_base64
from tests.fuzz.target import files

MAX_DEPTH = 256
REFUSED = object()

# By the names that the driver gives to the C# readers. None checks a signature.
_READERS: dict[str, Callable[[bytes], object]] = {
    "signed": Signed.from_bytes,
    "root": lambda data: Root.unverified(Signed(ROOT_TYPE, data).to_bytes()),
    "head": lambda data: Head.from_json(decode(data, "the head")),
    "envelope": lambda data: Envelope._from_json(decode(data, "the envelope")),
    "kills": read_kill_list,
    "content": read_content_list,
    "page": lambda data: Page(data).check(),
    "pack": Pack.from_bytes,
}
_KINDS = {type(None): "Null", bool: "Flag", float: "OtherNumber", str: "Text", list: "List", dict: "Map"}
_NUL_OR_LONE_SURROGATE = re.compile(r"[\x00\ud800-\udfff]")


def seeds() -> list[bytes]:
    """Return a few files of each kind, the payloads of the signed ones, and one that has all of JSON's grammar."""
    found = [
        b' {"a": [0, -0, -12, 9007199254740991, -9007199254740992, 1.50, 2e3, 1E-2, true, false, null, {}, []],\r\n'
        b'\t"\\u00e9\\ud83d\\ude00": "\\"\\\\\\/\\b\\f\\n\\r\\t\\u0041 \xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80"}'
    ]
    counts = dict.fromkeys(_READERS, 0)
    for data in files("conformance/cdn/common/[eipr]/*", "conformance/cdn/first/h/*"):
        parts = [data]
        with suppress(WireError):
            parts.append(Signed.from_bytes(data).payload)
        for part in parts:
            for name in _find_python_readers(part):
                counts[name] += 1
                if counts[name] <= 12:
                    found.append(part)
    return found


def compare(driver: Driver, data: bytes) -> set[str] | None:
    """Return the names of the readers that take the bytes, or None if they are refused as JSON.

    Raises AssertionError if the phones differ in a way that the protocol does not allow.
    """
    expected = _parse_in_python(data)
    try:
        parsed = driver.call("parse", data=to_base64(data))
    except CSharpError as error:
        assert error.name == "InvalidContentException", error
        assert expected is REFUSED or _breaks_a_csharp_limit(data), f"only C# refuses {data!r}: {error}"
        return None
    assert expected is not REFUSED, f"only Python refuses {data!r}"
    assert not _breaks_a_csharp_limit(data), f"C# takes {data!r}"
    assert json.loads(parsed["text"]) == expected, f"C# reads {data!r} as {parsed['text']}"
    assert parsed["kinds"] == [_kind_of(value) for value in _walk(expected)], f"kinds differ in {data!r}"

    in_csharp = set(driver.call("read", data=to_base64(data)))
    in_python = _find_python_readers(data)
    if "signed" in in_csharp - in_python and _has_spare_bits(expected):
        in_python.add("signed")
    if not _may_be_taken_or_refused(expected):
        assert in_csharp == in_python, f"C# takes {data!r} as {in_csharp}, and Python as {in_python}"
    return in_csharp


def _parse_in_python(data: bytes) -> Any:
    """Return what the Python phone's reader makes of any JSON value, or REFUSED."""
    try:
        # The reader wants an object. Loading the bare bytes first ensures that they cannot close this one.
        json.loads(data.decode())
        return parse(b'{"value":' + data + b"}", "the input").raw["value"]
    except (ValueError, RecursionError, WireError):
        return REFUSED


def _find_python_readers(data: bytes) -> set[str]:
    names = set()
    for name, read in _READERS.items():
        with suppress(WireError):
            read(data)
            names.add(name)
    return names


def _breaks_a_csharp_limit(data: bytes) -> bool:
    """Return whether valid JSON has a duplicate key or is nested too deeply."""
    # An object becomes a tuple of pairs, which keeps its duplicates.
    pending = [(json.loads(data.decode(), object_pairs_hook=tuple), 1)]
    while pending:
        value, depth = pending.pop()
        if isinstance(value, tuple):
            if len(dict(value)) < len(value):
                return True
            value = list(dict(value).values())
        if isinstance(value, list):
            if depth > MAX_DEPTH:
                return True
            pending.extend((child, depth + 1) for child in value)
    return False


def _may_be_taken_or_refused(root: Any) -> bool:
    """Return whether a file has text with a NUL or a lone surrogate, on which the protocol leaves a client free."""
    for value in _walk(root):
        texts = list(value) if isinstance(value, dict) else [value]
        if any(isinstance(text, str) and _NUL_OR_LONE_SURROGATE.search(text) for text in texts):
            return True
    return False


def _has_spare_bits(signed: Any) -> bool:
    """Return whether a signed file's base64 has spare bits set, on which the protocol also leaves a client free."""
    for text in (signed["payload"], *(signature["sig"] for signature in signed["signatures"])):
        digits = text.rstrip("=").replace("-", "+").replace("_", "/")
        if to_base64(base64.b64decode(digits + "==")).rstrip("=") != digits:
            return True
    return False


def _walk(value: Any) -> Iterator[Any]:
    """Yield a value, and then all that is inside it, in the order of the text."""
    yield value
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for child in value:
            yield from _walk(child)


def _kind_of(value: Any) -> str:
    if type(value) is not int:
        return _KINDS[type(value)]
    if abs(value) <= MAX_INTEGER:
        return "WholeNumber"
    return "OtherNumber"
