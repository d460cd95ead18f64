"""Just enough of a browser to use the dashboard as a person does: cookies, pages and their forms."""

import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin


@dataclass(slots=True)
class Form:
    action: str
    fields: dict[str, str] = field(default_factory=dict)


class _FormReader(HTMLParser):
    def __init__(self, url: str) -> None:
        super().__init__()
        self.url = url
        self.forms: list[Form] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        if tag == "form":
            self.forms.append(Form(urljoin(self.url, given.get("action"))))
        elif tag == "input" and self.forms and (name := given.get("name")):
            unticked = given.get("type") in ("radio", "checkbox") and "checked" not in given
            if not unticked:
                self.forms[-1].fields[name] = given.get("value") or ""


@dataclass(frozen=True, slots=True)
class Page:
    url: str
    status: int
    text: str

    def form(self, ending: str) -> Form | None:
        """The first form whose action ends so."""
        reader = _FormReader(self.url)
        reader.feed(self.text)
        return next((form for form in reader.forms if form.action.partition("?")[0].endswith(ending)), None)


class Browser:
    def __init__(self, *, headers: Mapping[str, str] | None = None) -> None:
        no_proxy = urllib.request.ProxyHandler({})
        self._opener = urllib.request.build_opener(no_proxy, urllib.request.HTTPCookieProcessor())
        self._opener.addheaders = [("Accept", "text/html"), *(headers or {}).items()]

    def open(self, url: str) -> Page:
        return self._fetch(urllib.request.Request(url))

    def submit(self, form: Form, **typed: str) -> Page:
        body = urlencode(form.fields | typed).encode()
        return self._fetch(urllib.request.Request(form.action, body, headers={"Referer": form.action}))

    def _fetch(self, request: urllib.request.Request) -> Page:
        try:
            response = self._opener.open(request, timeout=60)
        except HTTPError as refused:
            response = refused
        with response:
            return Page(response.url, response.status, response.read().decode())
