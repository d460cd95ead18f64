"""Ends people's dashboard sessions."""

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.utils import timezone

from registry.models import Person


def end_sessions(person: Person) -> None:
    """Sign the person out in every browser.

    A session names its person only inside its encoded data, so all current sessions are read.
    """
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        if session.get_decoded().get(SESSION_KEY) == str(person.pk):
            session.delete()
