"""Views for requests to go live, and for load reports from phones."""

from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from packs.base.findings import Finding, Refusal
from packs.wire.errors import WireError
from packs.wire.report import LoadReport
from registry import models
from registry.api.base import NumberedPaging, View, describe_operation, page_of
from registry.api.lookups import find_packs, not_found_error, revisions_without_reports
from registry.api.shapes import Release, Revision, Shape, hash_field, names_field
from registry.releases.earlier_decisions import find_turned_down_releases
from registry.releases.guards import MAX_PACKS
from registry.releases.limits import Limits, read_audience
from registry.releases.load_reports import take_report
from registry.releases.requesting import request_live

_MAX_REPORT_BYTES = 2048


class LiveRequest(Shape):
    packs = s.ListField(child=hash_field(), max_length=MAX_PACKS)
    name = s.CharField(default="", allow_blank=True)
    starts = s.DateTimeField(default=None, allow_null=True, help_text="Null starts it on approval.")
    until = s.DateTimeField(default=None, allow_null=True, help_text="When it ends. Null is never.")
    platforms = names_field("Only for these platforms of the engine profile.")
    regions = names_field("Only for these ISO 3166-1 alpha-2 codes.")
    appVersion = s.CharField(
        default=None, allow_null=True, allow_blank=True, help_text="Only for this range, such as `>=2.3,<3`."
    )
    tags = names_field("Only for phones whose app gives them one of these tags.")
    preload = s.BooleanField(
        default=False, help_text="Phones may fetch it before `starts`. That makes it public."
    )


class WholeRelease(Release):
    packs = Revision(many=True)
    alsoWaiting = Release(
        many=True, help_text="Other requests, not yet answered, that hold one of its items."
    )
    turnedDown = Release(
        many=True, help_text="The newest rejected or pulled-back releases of one of its packs."
    )


def _release_response(release: models.Release) -> Response:
    """Answer with the release, its packs, and the other requests that concern those packs."""
    packs = revisions_without_reports().filter(memberships__release=release).order_by("item__name")
    waiting = models.Release.objects.filter(state=models.Release.State.WAITING).exclude(id=release.id)
    others = waiting.filter(members__revision__item__in=packs.values("item")).distinct().order_by("id")
    vars(release).update(packs=packs, alsoWaiting=others, turnedDown=find_turned_down_releases(release))
    return Response(WholeRelease(release).data)


class Releases(View):
    @describe_operation("releases", page_of(Release), query=NumberedPaging)
    def get(self, request: Request) -> Response:
        """Every request for live and what became of it, newest first."""
        return self.paginate(models.Release.objects.all(), Release)

    @describe_operation("request_live", WholeRelease, body=LiveRequest)
    def post(self, request: Request) -> Response:
        """Ask people to approve packs as one release. Asking again for the same gives the same release."""
        body = self.read_json(LiveRequest)
        packs = find_packs(body["packs"])
        audience = read_audience(
            platforms=body["platforms"],
            regions=body["regions"],
            app_version=body["appVersion"],
            tags=body["tags"],
        )
        limits = Limits(until=body["until"], audience=audience)
        release = request_live(
            self.principal,
            packs,
            name=body["name"],
            starts=body["starts"],
            limits=limits,
            preload=body["preload"],
        )
        return _release_response(release)


class OneRelease(View):
    @describe_operation("release", WholeRelease)
    def get(self, request: Request, id: int) -> Response:
        """A release, with its packs."""
        release = models.Release.objects.filter(id=id).first()
        if release is None:
            raise not_found_error(f"release {id}")
        return _release_response(release)


class Reports(View):
    authentication_classes = ()

    @describe_operation("report_load", None, status=204, body=OpenApiTypes.OBJECT)
    def post(self, request: Request) -> Response:
        """A phone's anonymous word that a pack loaded or failed. It can only hold a rollout or alert."""
        try:
            report = LoadReport.from_bytes(self.read_body(_MAX_REPORT_BYTES))
        except WireError as error:
            hint = "Send a load report as the protocol gives it."
            raise Refusal(Finding(rule="bad-request", found=str(error), hint=hint)) from None
        take_report(report, address=request.META.get("REMOTE_ADDR", ""))
        return Response(status=204)
