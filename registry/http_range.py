"""HTTP's Range header, for a single range. A phone resumes a download with it; Safari plays no sound without."""

import re

from django.http import HttpRequest, HttpResponse

_RANGE = re.compile(r"bytes=([0-9]{1,15})-([0-9]{0,15})")


def ranged(request: HttpRequest, whole: HttpResponse) -> HttpResponse:
    """The part of `whole` that the request asks for, or all of it."""
    whole["Accept-Ranges"] = "bytes"
    wanted = _RANGE.fullmatch(request.headers.get("Range", ""))
    if wanted is None:
        return whole
    size = len(whole.content)
    first, last = int(wanted[1]), min(int(wanted[2] or size), size - 1)
    if first > last:
        return HttpResponse(
            status=416, headers={"Content-Range": f"bytes */{size}", "Cache-Control": "no-store"}
        )
    whole.status_code = 206
    whole.content = whole.content[first : last + 1]
    whole["Content-Range"] = f"bytes {first}-{last}/{size}"
    return whole
