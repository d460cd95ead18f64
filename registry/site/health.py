"""For whatever starts the registry and waits for it."""

from django.db import DatabaseError
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from registry.models import Root


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        ready = Root.objects.exists()
    except DatabaseError:
        ready = False
    return JsonResponse({"ok": ready}, status=200 if ready else 503)
