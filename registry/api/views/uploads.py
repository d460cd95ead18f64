from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from packs.wire.submission import MAX_SUBMISSION_BYTES
from registry import models
from registry.api.base import View, route
from registry.api.lookups import absent
from registry.api.shapes import Errors, Finding, Revision, Shape, hash_field
from registry.intake.receiving import MAX_BLOB_BYTES, missing_blobs, store_blob, submit
from registry.pack_source import DatabasePacks, blob_bytes

_BYTES = "application/octet-stream"


class Hashes(Shape):
    hashes = s.ListField(child=hash_field(), max_length=4000)


class Missing(Shape):
    missing = s.ListField(child=s.CharField())


class Submission(Shape):
    id = s.CharField(source="hash")
    item = s.CharField()
    pack = s.CharField()
    state = s.CharField(help_text="queued, then accepted or refused.")
    findings = Finding(many=True, help_text="Why it was refused.")
    revision = Revision(allow_null=True)


class MissingBlobs(View):
    @route("missing_blobs", Missing, takes=Hashes)
    def post(self, request: Request) -> Response:
        """Which of these packs, sources and assets must be uploaded."""
        return Response({"missing": missing_blobs(self.principal, self.sent(Hashes)["hashes"])})


class Blob(View):
    @extend_schema(
        operation_id="blob", responses={(200, _BYTES): OpenApiTypes.BINARY, "4XX": Errors, "5XX": Errors}
    )
    def get(self, request: Request, hash: str) -> HttpResponse:
        """A pack that the registry has accepted, or an asset of one."""
        is_asset = models.Revision.objects.filter(assets=hash).exists()
        data = blob_bytes(hash) if is_asset else DatabasePacks().pack(hash)
        if data is None:
            raise absent(f"pack or asset {hash}")
        return HttpResponse(data, content_type=_BYTES, headers={"Content-Disposition": "attachment"})

    @route("upload_blob", None, status=204, takes={_BYTES: OpenApiTypes.BINARY})
    def put(self, request: Request, hash: str) -> Response:
        """Upload a file under its SHA-256."""
        store_blob(self.principal, hash, self.body(MAX_BLOB_BYTES))
        return Response(status=204)


class Submissions(View):
    @route("submit", Submission, status=202, takes=OpenApiTypes.OBJECT)
    def post(self, request: Request) -> Response:
        """Send a signed submission, as a DSSE envelope. A job then compiles and gates its pack."""
        # Base64 makes the payload a third larger.
        return Response(Submission(submit(self.token, self.body(2 * MAX_SUBMISSION_BYTES))).data, status=202)


class OneSubmission(View):
    @route("submission", Submission)
    def get(self, request: Request, hash: str) -> Response:
        """What the registry's check made of a submission."""
        submission = models.Submission.objects.select_related("revision__item").filter(hash=hash).first()
        if submission is None:
            raise absent(f"submission {hash}")
        return Response(Submission(submission).data)
