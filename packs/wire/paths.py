"""Where each file lives on the CDN, and how it is served. Paths have no leading slash."""

import re
from dataclasses import dataclass

HEAD_NAME = re.compile(r"[A-Za-z0-9_-]{1,128}")
IMMUTABLE = "public, max-age=31536000, immutable"
HEAD_CACHE_CONTROL = "public, max-age=15"
# A cached 404 would hide a file that is published a moment later.
MISSING_CACHE_CONTROL = "no-store"


def pack_path(hash: str) -> str:
    return f"p/{hash}.sbp"


def asset_path(hash: str) -> str:
    return f"b/{hash}.bin"


def envelope_path(hash: str) -> str:
    return f"e/{hash}.sbe"


def list_path(hash: str) -> str:
    """A content list, one of its pages, or a kill list."""
    return f"i/{hash}.json"


def root_path(number: int) -> str:
    return f"r/{number}.json"


def head_path(name: str) -> str:
    return f"h/{name}.json"


@dataclass(frozen=True, slots=True)
class Serving:
    content_type: str
    cache_control: str


_JSON = "application/json"
_SERVING = {
    re.compile(r"p/[0-9a-f]{64}\.sbp|e/[0-9a-f]{64}\.sbe|i/[0-9a-f]{64}\.json"): Serving(_JSON, IMMUTABLE),
    re.compile(r"b/[0-9a-f]{64}\.bin"): Serving("application/octet-stream", IMMUTABLE + ", no-transform"),
    re.compile(r"r/[1-9][0-9]{0,15}\.json"): Serving(_JSON, IMMUTABLE),
    re.compile(rf"h/{HEAD_NAME.pattern}\.json"): Serving(_JSON, HEAD_CACHE_CONTROL),
}


def serving(path: str) -> Serving | None:
    """The headers of a path of the protocol. None for any other path, which is a 404."""
    return next((how for pattern, how in _SERVING.items() if pattern.fullmatch(path)), None)


def hash_in(path: str) -> str | None:
    """The hash that the file at `path` must have. None for roots and heads, which are not named by one."""
    return path[2:66] if path[:2] in ("p/", "b/", "e/", "i/") else None
