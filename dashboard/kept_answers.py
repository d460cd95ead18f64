"""Keeps the answer to a form, encrypted, so that it can be given again."""

import hashlib
import json
import zlib
from base64 import urlsafe_b64encode
from dataclasses import asdict, dataclass

from cryptography.fernet import Fernet
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.crypto import constant_time_compare, salted_hmac


@dataclass(frozen=True, slots=True, kw_only=True)
class Answer:
    """A whole response, and what must still be true for it to be repeated."""

    status: int
    headers: dict[str, str]
    set_cookies: list[str]
    body: str
    # The browser's CSRF and session cookies, as they were sent and as the response leaves them.
    cookies_before: dict[str, str]
    cookies_after: dict[str, str]
    # A hash of how the form's subject stood once the form was carried out.
    outcome: str

    @classmethod
    def of(cls, request: HttpRequest, response: HttpResponse, outcome: str) -> "Answer":
        """Return the answer that this response gives to this request."""
        cookies_before = {}
        cookies_after = {}
        for name in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME):
            cookies_before[name] = request.COOKIES.get(name, "")
            cookies_after[name] = cookies_before[name]
            if name in response.cookies:
                cookies_after[name] = response.cookies[name].value
        return cls(
            status=response.status_code,
            headers=dict(response.headers),
            set_cookies=[cookie.OutputString() for cookie in response.cookies.values()],
            body=response.text,
            cookies_before=cookies_before,
            cookies_after=cookies_after,
            outcome=outcome,
        )

    def is_for_browser_of(self, request: HttpRequest) -> bool:
        """Return whether the request comes from the browser that was given this answer.

        A second tap may leave before or after the first answer's cookies arrive, so both sets count.
        """
        for name, before in self.cookies_before.items():
            sent = request.COOKIES.get(name, "")
            after = self.cookies_after[name]
            if not constant_time_compare(sent, before) and not constant_time_compare(sent, after):
                return False
        return True

    def to_response(self) -> HttpResponse:
        """Return the response again, with its cookies."""
        if "Location" in self.headers:
            response: HttpResponse = HttpResponseRedirect(self.headers["Location"], headers=self.headers)
        else:
            response = HttpResponse(self.body, status=self.status, headers=self.headers)
        for cookie in self.set_cookies:
            response.cookies.load(cookie)
        return response


class FormKey:
    """The digest that names one sent form, and the key that encrypts its answer.

    Both come from all that was sent, which includes the page's random `form_id`. The registry stores that id
    nowhere, so the database and the secret key together cannot open an answer.
    """

    def __init__(self, request: HttpRequest) -> None:
        contents = json.dumps([request.get_full_path(), sorted(request.POST.lists()), _hash_files(request)])
        self.digest = salted_hmac("form digest", contents, algorithm="sha256").hexdigest()
        key = salted_hmac("form answer", contents, algorithm="sha256").digest()
        self._cipher = Fernet(urlsafe_b64encode(key))

    def seal(self, answer: Answer) -> str:
        """Return the answer, encrypted."""
        plain = json.dumps(asdict(answer)).encode()
        return self._cipher.encrypt(zlib.compress(plain)).decode()

    def unseal(self, sealed_answer: str) -> Answer:
        """Return the answer that `seal` encrypted."""
        plain = zlib.decompress(self._cipher.decrypt(sealed_answer))
        return Answer(**json.loads(plain))


def _hash_files(request: HttpRequest) -> list[str]:
    """Return the hash of each uploaded file, and leave the files ready to be read again."""
    hashes = []
    for field in request.FILES:
        for upload in request.FILES.getlist(field):
            file_hash = hashlib.sha256()
            for chunk in upload.chunks():
                file_hash.update(chunk)
            upload.seek(0)
            hashes.append(file_hash.hexdigest())
    return hashes
