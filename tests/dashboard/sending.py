"""Sending one filled-in form again and again, as a browser does on a second tap or a reload."""

import re
from copy import deepcopy

from django.apps import apps

from tests.dashboard.pages import Page, Visitor

# What sending a form may write without having done anything.
BOOKKEEPING = {"Session", "SentForm"}


class Sending:
    """A form with its values, and the cookies that the browser had before it was first sent."""

    def __init__(self, page, form, action=None, **values):
        self.client, self.action = page.client, action or form.action
        self.values = form.hidden | form.defaults | values
        self.cookies_before = deepcopy(page.client.cookies)

    @classmethod
    def of(cls, page, ending, **values):
        return cls(page, page.form(ending), **values)

    def send(self, client=None, **changes):
        """The page that the browser ends on. A value of None leaves its field out."""
        client = client or self.client
        values = {name: value for name, value in (self.values | changes).items() if value is not None}
        for upload in values.get("files", ()):
            upload.seek(0)
        return Page(client, client.post(self.action, values, follow=True))

    def send_with_old_cookies(self):
        """As when the second tap makes the browser drop the first answer, cookies and all."""
        client = Visitor().client
        client.cookies = deepcopy(self.cookies_before)
        return self.send(client)


def answer_of(page):
    """What a person reads first: where they are, each note, and any secret."""
    notes = re.findall(r'role="(?:status|alert)">(.*?)</(?:p|div)>', page.html, re.DOTALL)
    secrets = re.findall(r'class="secret[^"]*">(.*)', page.html)
    return page.status, page.path, notes, secrets


def stored_rows(leaving_out=BOOKKEEPING):
    models = [model for model in apps.get_models() if model.__name__ not in leaving_out]
    return {model.__name__: list(model.objects.order_by("pk").values_list()) for model in models}
