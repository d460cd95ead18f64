"""Gives the same bytes to both phones as a patch, and checks that they build the same files."""

from packs.wire.errors import WireError
from tests.csharp.driver import CSharpError, Driver, to_base64
from tests.csharp.readers import compare
from tests.fuzz.patch_inputs import BASE, RESULTS, build_results


def compare_patch(driver: Driver, data: bytes) -> list[str] | None:
    """Return what both phones build, or None if the patch is refused. Raises AssertionError if they differ."""
    in_python: list[str] | None
    try:
        in_python = build_results(data)
    except WireError:
        in_python = None
    try:
        in_csharp = driver.call("patch", data=to_base64(data), base=to_base64(BASE), results=RESULTS)
    except CSharpError as error:
        assert error.name == "InvalidContentException", error
        # `compare` allows C# to refuse only the JSON on which the protocol leaves a client free.
        assert in_python is None or compare(driver, data) is None, f"only C# refuses {data!r}: {error}"
        return None
    assert in_csharp == in_python, f"C# builds {in_csharp} from {data!r}, and Python {in_python}"
    return in_python
