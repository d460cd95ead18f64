"""A very small browser, which uses the dashboard as a person does: it keeps cookies and submits forms."""

import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin

from django.utils.html import strip_tags

_TIMEOUT_SECONDS = 60


@dataclass(slots=True)
class Form:
    """The address that a form posts to, and the values that it holds before anyone types."""

    action: str
    fields: dict[str, str] = field(default_factory=dict)


class _FormReader(HTMLParser):
    """Collects a page's forms, with the values of their `<input>` elements."""

    def __init__(self, url: str) -> None:
        super().__init__()
        self.url = url
        self.forms: list[Form] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag == "form":
            self.forms.append(Form(urljoin(self.url, attributes.get("action"))))
        elif tag == "input" and self.forms:
            self._add_input(attributes)

    def _add_input(self, attributes: Mapping[str, str | None]) -> None:
        """Add an input's value to the current form, unless the input has no name or is not ticked."""
        name = attributes.get("name")
        if not name:
            return
        if attributes.get("type") in ("radio", "checkbox") and "checked" not in attributes:
            return
        self.forms[-1].fields[name] = attributes.get("value") or ""


@dataclass(frozen=True, slots=True)
class Page:
    """The server's answer, after any redirects."""

    url: str
    status: int
    text: str

    def words(self) -> str:
        """Return the page's text without its tags, on one line."""
        return " ".join(strip_tags(self.text).split())

    def form(self, ending: str) -> Form | None:
        """Return the first form whose address, without its query, has this ending. Return None if none has."""
        reader = _FormReader(self.url)
        reader.feed(self.text)
        for form in reader.forms:
            address, _, _ = form.action.partition("?")
            if address.endswith(ending):
                return form
        return None


class Browser:
    """One visitor, with their own cookies. It uses no proxy, and sends `headers` with every request."""

    def __init__(self, *, headers: Mapping[str, str] | None = None) -> None:
        no_proxy = urllib.request.ProxyHandler({})
        self._opener = urllib.request.build_opener(no_proxy, urllib.request.HTTPCookieProcessor())
        self._opener.addheaders = [("Accept", "text/html")]
        if headers:
            self._opener.addheaders.extend(headers.items())

    def open(self, url: str) -> Page:
        """Fetch a page with GET."""
        return self._fetch(urllib.request.Request(url))

    def submit(self, form: Form, **typed: str) -> Page:
        """Post a form, with the typed values added to its own."""
        body = urlencode(form.fields | typed).encode()
        return self._fetch(urllib.request.Request(form.action, body, headers={"Referer": form.action}))

    def _fetch(self, request: urllib.request.Request) -> Page:
        """Send a request and return its page, even if the status is an error."""
        try:
            response = self._opener.open(request, timeout=_TIMEOUT_SECONDS)
        except HTTPError as error_response:
            response = error_response
        with response:
            return Page(response.url, response.status, response.read().decode())
