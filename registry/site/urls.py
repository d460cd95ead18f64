"""The site's top-level routes: health checks, the embedded CDN, the API and the dashboard."""

from django.urls import include, path, re_path

from registry.site import cdn, health

urlpatterns = [
    path("healthz", health.healthz),
    path("readyz", health.readyz),
    re_path(r"^cdn/(?P<path>.*)", cdn.serve),
    path("api/v1/", include("registry.api.urls")),
    path("", include("dashboard.urls")),
]
handler500 = "dashboard.views.errors.server_error"
