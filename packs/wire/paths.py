"""Says where each file is on the CDN, and how it is served. Paths have no leading slash."""

import re
from dataclasses import dataclass

HEAD_NAME = re.compile(r"[A-Za-z0-9_-]{1,128}")
IMMUTABLE = "public, max-age=31536000, immutable"
HEAD_CACHE_CONTROL = "public, max-age=15"
# A cached 404 would hide a file that is published a moment later.
MISSING_CACHE_CONTROL = "no-store"
_HASH_NAMED_FOLDERS = ("p/", "b/", "e/", "i/", "d/")
_HASH_LENGTH = 64


def pack_path(pack_hash: str) -> str:
    return f"p/{pack_hash}.sbp"


def asset_path(asset_hash: str) -> str:
    return f"b/{asset_hash}.bin"


def envelope_path(envelope_hash: str) -> str:
    return f"e/{envelope_hash}.sbe"


def list_path(list_hash: str) -> str:
    """Return the path of a content list, of one of its pages, or of a kill list."""
    return f"i/{list_hash}.json"


def patch_path(patch_hash: str) -> str:
    return f"d/{patch_hash}.json"


def root_path(number: int) -> str:
    return f"r/{number}.json"


def head_path(name: str) -> str:
    return f"h/{name}.json"


@dataclass(frozen=True, slots=True)
class ServingHeaders:
    """The HTTP headers that a file is served with."""

    content_type: str
    cache_control: str


_JSON = "application/json"
_SERVING = {
    re.compile(r"p/[0-9a-f]{64}\.sbp|e/[0-9a-f]{64}\.sbe|[id]/[0-9a-f]{64}\.json"): ServingHeaders(
        _JSON, IMMUTABLE
    ),
    re.compile(r"b/[0-9a-f]{64}\.bin"): ServingHeaders(
        "application/octet-stream", IMMUTABLE + ", no-transform"
    ),
    re.compile(r"r/[1-9][0-9]{0,15}\.json"): ServingHeaders(_JSON, IMMUTABLE),
    re.compile(rf"h/{HEAD_NAME.pattern}\.json"): ServingHeaders(_JSON, HEAD_CACHE_CONTROL),
}


def find_serving_headers(path: str) -> ServingHeaders | None:
    """Return the headers to serve a path with. Return None for a path outside the protocol, which is a 404."""
    for pattern, headers in _SERVING.items():
        if pattern.fullmatch(path):
            return headers
    return None


def hash_in_path(path: str) -> str | None:
    """Return the hash that the file at `path` must have, or None for a root or head, which has no hash name."""
    if not path.startswith(_HASH_NAMED_FOLDERS):
        return None
    _, _, file_name = path.partition("/")
    return file_name[:_HASH_LENGTH]
