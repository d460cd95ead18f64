"""Views that upload and download files, and that submit a pack for checking."""

import base64

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from packs.wire.submission import MAX_SUBMISSION_BYTES
from registry import models
from registry.api.base import View, describe_operation
from registry.api.lookups import not_found_error
from registry.api.shapes import Finding, Revision, Shape, hash_field
from registry.intake.receiving import MAX_BLOB_BYTES, missing_blobs, store_blob, submit
from registry.intake.sources import find_source_claim
from registry.pack_source import DatabasePacks, blob_bytes
from registry.policy import Action, require

_OCTET_STREAM = "application/octet-stream"


class Hashes(Shape):
    hashes = s.ListField(child=hash_field(), max_length=4000)


class Missing(Shape):
    missing = s.ListField(child=s.CharField())


class Submission(Shape):
    id = s.CharField(source="hash")
    item = s.CharField()
    pack = s.CharField()
    state = s.CharField(help_text="queued, then accepted or refused.")
    findings = Finding(many=True, help_text="Why it was refused, or why it cannot be checked at the moment.")
    revision = Revision(allow_null=True)


class Source(Shape):
    document = s.CharField(help_text="The document's file, in base64.")
    compiler = s.IntegerField()
    profile = s.CharField(help_text="The hash of the profile that its author built it with.")
    report = s.CharField(help_text="The hash of its author's gate report.")
    evidence = s.CharField(allow_null=True, help_text="What its author's runner reported, as JSON text.")


class MissingBlobs(View):
    @describe_operation("missing_blobs", Missing, body=Hashes)
    def post(self, request: Request) -> Response:
        """Which of these packs, sources and assets must be uploaded."""
        body = self.read_json(Hashes)
        return Response({"missing": missing_blobs(self.principal, body["hashes"])})


class Blob(View):
    @describe_operation("blob", OpenApiTypes.BINARY, media_type=_OCTET_STREAM)
    def get(self, request: Request, hash: str) -> HttpResponse:
        """A pack that the registry has accepted, or an asset of one."""
        is_asset = models.Revision.objects.filter(assets=hash).exists()
        if is_asset:
            data = blob_bytes(hash)
        else:
            data = DatabasePacks().pack(hash)
        if data is None:
            raise not_found_error(f"pack or asset {hash}")
        return HttpResponse(data, content_type=_OCTET_STREAM, headers={"Content-Disposition": "attachment"})

    @describe_operation("upload_blob", None, status=204, body={_OCTET_STREAM: OpenApiTypes.BINARY})
    def put(self, request: Request, hash: str) -> Response:
        """Upload a file under its SHA-256."""
        store_blob(self.principal, hash, self.read_body(MAX_BLOB_BYTES))
        return Response(status=204)


class PackSource(View):
    @describe_operation("pack_source", Source)
    def get(self, request: Request, hash: str) -> Response:
        """What a pack was submitted with. Only an author who may publish its item may read it."""
        revision = models.Revision.objects.select_related("item").filter(hash=hash).first()
        if revision is None:
            raise not_found_error(f"pack {hash}")
        require(self.principal, Action.UPLOAD, revision.item.name)
        claim = find_source_claim(revision)
        source = blob_bytes(claim.source) if claim else None
        if claim is None or source is None:
            raise not_found_error(f"source of {revision}")
        answer = {
            "document": base64.b64encode(source).decode(),
            "compiler": claim.compiler,
            "profile": claim.profile,
            "report": claim.report,
            "evidence": revision.evidence or None,
        }
        return Response(answer)


class Submissions(View):
    @describe_operation("submit", Submission, status=202, body=OpenApiTypes.OBJECT)
    def post(self, request: Request) -> Response:
        """Send a signed submission, as a DSSE envelope. A job then compiles and gates its pack."""
        # Base64 makes the payload a third larger.
        signed = self.read_body(2 * MAX_SUBMISSION_BYTES)
        submission = submit(self.token, signed)
        return Response(Submission(submission).data, status=202)


class OneSubmission(View):
    @describe_operation("submission", Submission)
    def get(self, request: Request, hash: str) -> Response:
        """What the registry's check made of a submission."""
        submission = models.Submission.objects.select_related("revision__item").filter(hash=hash).first()
        if submission is None:
            raise not_found_error(f"submission {hash}")
        return Response(Submission(submission).data)
