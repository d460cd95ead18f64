"""Reading a page as a program with no JavaScript does: its text, its links and its forms."""

import re
from dataclasses import dataclass, field
from html import unescape
from html.parser import HTMLParser

from django.test import Client
from django.utils.html import strip_tags


@dataclass
class Form:
    action: str
    hidden: dict = field(default_factory=dict)
    defaults: dict = field(default_factory=dict)
    method: str = "post"
    # Where its buttons send it, if not to `action`.
    other_actions: list = field(default_factory=list)


class Page(HTMLParser):
    def __init__(self, client, response):
        super().__init__()
        self.client, self.response, self.status = client, response, response.status_code
        self.path = response.request["PATH_INFO"]
        self.html = response.content.decode()
        self.forms, self.links, self.images, self.tags = [], [], [], set()
        self._words, self._field = [], None
        self.feed(self.html)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.tags.add(tag)
        if tag == "form":
            self.forms.append(Form(attrs.get("action", self.response.wsgi_request.get_full_path())))
            self.forms[-1].method = attrs.get("method", "get")
        elif tag == "button" and "formaction" in attrs:
            self.forms[-1].other_actions.append(attrs["formaction"])
        elif tag == "a":
            self.links.append(attrs["href"])
        elif tag in ("img", "audio"):
            self.images.append(attrs["src"])
        elif tag in ("select", "textarea"):
            self._field = attrs["name"]
        elif tag == "option" and ("selected" in attrs or self._field not in self.forms[-1].defaults):
            self.forms[-1].defaults[self._field] = attrs.get("value", "")
        elif tag == "input":
            self._input(self.forms[-1], attrs)

    def _input(self, form, attrs):
        kind = attrs.get("type")
        if kind != "checkbox" or "checked" in attrs:
            values = form.hidden if kind == "hidden" else form.defaults
            values[attrs["name"]] = attrs.get("value", "on" if kind == "checkbox" else "")

    def handle_data(self, data):
        self._words.append(data)

    @property
    def refusal(self):
        """The text of the note that says why a form did nothing, or ""."""
        notes = re.findall(r'<div class="note bad" role="alert">(.*?)</div>', self.html, re.DOTALL)
        return " ".join(unescape(strip_tags(" ".join(notes))).split())

    def form(self, ending):
        return next((form for form in self.forms if form.action.endswith(ending)), None)

    def follow(self, path):
        return Page(self.client, self.client.get(path, follow=True))

    def submit(self, ending, *, hidden_only=False, **values):
        """Send the first form whose action ends so. A value of None leaves its field out."""
        form = self.form(ending)
        assert form, f"No form ends in {ending}: {[form.action for form in self.forms]}"
        data = form.hidden | ({} if hidden_only else form.defaults) | values
        data = {name: value for name, value in data.items() if value is not None}
        return Page(self.client, self.client.post(form.action, data, follow=True))


class Visitor:
    """A browser's worth of cookies, with CSRF checks on."""

    def __init__(self, principal=None, **defaults):
        self.client = Client(enforce_csrf_checks=True, headers={"Accept": "text/html"}, **defaults)
        if principal:
            self.client.force_login(principal.person)

    def open(self, path):
        return Page(self.client, self.client.get(path, follow=True))

    def post(self, path, **values):
        """Send a form that the page does not offer to this visitor."""
        token = self.open("/account/").forms[0].hidden["csrfmiddlewaretoken"]
        return Page(self.client, self.client.post(path, values | {"csrfmiddlewaretoken": token}, follow=True))
