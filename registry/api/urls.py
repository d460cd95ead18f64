"""The API's routes, under `/api/v1/`."""

from django.http import HttpRequest, JsonResponse
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.views import SpectacularJSONAPIView

from registry.api.lookups import not_found_error
from registry.api.views import account, channels, coming, items, releases, uploads

_HASH = r"(?P<hash>[0-9a-f]{64})"
# This is not the pattern of `packs.names`, because the OpenAPI schema publishes it and so it cannot change.
# It only splits the path. A name that is not valid gets the answer that there is no such item.
_ITEM = r"(?P<kind>[a-z]+)/(?P<id>[a-z0-9][a-z0-9._-]*)"
_CHANNEL = r"channels/(?P<channel>[a-z]+)"


@csrf_exempt
def no_such_route(request: HttpRequest) -> JsonResponse:
    """Answer 404, in the API's error format, to an address that matches no route."""
    error = not_found_error(f"route {request.path[:200]} (each ends in a slash)")
    return JsonResponse({"errors": [finding.to_json() for finding in error.findings]}, status=404)


app_name = "api"
urlpatterns = [
    path("schema/", SpectacularJSONAPIView.as_view()),
    path("whoami/", account.WhoAmI.as_view()),
    path("keys/", account.Keys.as_view()),
    path("profile/", account.Profile.as_view()),
    path("blobs/missing/", uploads.MissingBlobs.as_view()),
    re_path(rf"^blobs/{_HASH}/$", uploads.Blob.as_view()),
    path("submissions/", uploads.Submissions.as_view()),
    re_path(rf"^submissions/{_HASH}/$", uploads.OneSubmission.as_view()),
    path("items/", items.Items.as_view()),
    re_path(rf"^items/{_ITEM}/$", items.OneItem.as_view()),
    re_path(rf"^items/{_ITEM}/revisions/$", items.Revisions.as_view()),
    re_path(rf"^items/{_ITEM}/history/$", items.History.as_view()),
    re_path(rf"^items/{_ITEM}/dependents/$", items.Dependents.as_view()),
    re_path(rf"^items/{_ITEM}/grants/$", items.Grants.as_view()),
    re_path(rf"^packs/{_HASH}/$", items.OnePack.as_view()),
    re_path(rf"^packs/{_HASH}/picture/$", items.PackPicture.as_view()),
    re_path(rf"^packs/{_HASH}/source/$", uploads.PackSource.as_view()),
    re_path(rf"^{_CHANNEL}/$", channels.OneChannel.as_view()),
    re_path(rf"^{_CHANNEL}/config/$", channels.PhoneConfig.as_view()),
    re_path(rf"^{_CHANNEL}/offers/$", channels.Offers.as_view()),
    re_path(rf"^{_CHANNEL}/pull-backs/$", channels.PullBacks.as_view()),
    re_path(rf"^{_CHANNEL}/items/$", channels.Entries.as_view()),
    re_path(rf"^{_CHANNEL}/items/{_ITEM}/$", channels.OneEntry.as_view()),
    path("coming/", coming.ComingOffers.as_view()),
    path("releases/", releases.Releases.as_view()),
    path("releases/<int:id>/", releases.OneRelease.as_view()),
    path("reports/", releases.Reports.as_view(), name="reports"),
    re_path("", no_such_route),
]
