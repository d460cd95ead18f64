from django.urls import include, path

from registry.site import cdn, health

urlpatterns = [
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    path("cdn/<path:path>", cdn.serve),
    path("api/v1/", include("registry.api.urls")),
    path("", include("dashboard.urls")),
]
