"""Answers HTTP's Range header, for a single range.

A phone resumes a download with it, and Safari plays no sound from a server that ignores it.
"""

import re

from django.http import HttpRequest, HttpResponse

_RANGE = re.compile(r"bytes=(?P<first>[0-9]{1,15})-(?P<last>[0-9]{0,15})")


def apply_range_header(request: HttpRequest, whole: HttpResponse) -> HttpResponse:
    """Return the response `whole`, cut down to the bytes that the request's Range header asks for.

    Without a header that this module understands, the response keeps all of its bytes.
    """
    whole["Accept-Ranges"] = "bytes"
    requested = _RANGE.fullmatch(request.headers.get("Range", ""))
    if requested is None:
        return whole

    size = len(whole.content)
    first = int(requested["first"])
    last = size - 1
    if requested["last"]:
        last = min(int(requested["last"]), last)
    if first > last:
        headers = {"Content-Range": f"bytes */{size}", "Cache-Control": "no-store"}
        return HttpResponse(status=416, headers=headers)

    whole.status_code = 206
    whole.content = whole.content[first : last + 1]
    whole["Content-Range"] = f"bytes {first}-{last}/{size}"
    return whole
