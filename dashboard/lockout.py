"""Lock-outs: django-axes locks a person out after too many wrong passwords, and an admin can unlock them."""

from axes.models import AccessAttempt
from axes.utils import reset
from django.conf import settings
from django.db.models import Sum
from django.utils import timezone

from registry.audit import record_event
from registry.locks import release_lock
from registry.models import Person
from registry.policy import Action, Principal, require


def locked_out_usernames() -> set[str]:
    """Return the usernames that are locked out from at least one address."""
    recent = AccessAttempt.objects.filter(attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME)
    totals = recent.values("username", "ip_address").annotate(failures=Sum("failures_since_start"))
    over_limit = totals.filter(failures__gte=settings.AXES_FAILURE_LIMIT)
    return {row["username"] for row in over_limit}


def unlock(principal: Principal, person: Person) -> None:
    """Forget the person's failed attempts, so that they can try to sign in again. Only an admin may."""
    require(principal, Action.ADMINISTER)
    with release_lock():
        attempts_removed = reset(username=person.username)
        if attempts_removed:
            record_event(principal, "unlocked", f"let {person} try to sign in again")
