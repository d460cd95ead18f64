"""Who django-axes has locked out after wrong passwords, and letting them in again."""

from axes.models import AccessAttempt
from axes.utils import reset
from django.conf import settings
from django.db.models import Sum
from django.utils import timezone

from registry.audit import record
from registry.locks import release_lock
from registry.models import Person
from registry.policy import Action, Principal, require


def locked_out() -> set[str]:
    recent = AccessAttempt.objects.filter(attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME)
    counted = recent.values("username", "ip_address").annotate(failures=Sum("failures_since_start"))
    return {row["username"] for row in counted.filter(failures__gte=settings.AXES_FAILURE_LIMIT)}


def unlock(principal: Principal, person: Person) -> None:
    require(principal, Action.ADMINISTER)
    with release_lock():
        if reset(username=person.username):
            record(principal, "unlocked", f"let {person} try to sign in again")
