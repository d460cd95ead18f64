"""Views for the caller's identity and key, and for the engine profile."""

from importlib.metadata import version

from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from packs.packing.hashes import profile_hash
from registry.access.keys import enrol_key
from registry.access.older_profiles import profile_for_reader
from registry.access.profiles import current_profile
from registry.api.base import View, describe_operation
from registry.api.shapes import Shape, hash_field
from registry.models import Token


class Identity(Shape):
    author = s.CharField(source="author.name")
    person = s.CharField(source="author.person.username", allow_null=True, help_text="Null for an agent.")
    namespaces = s.ListField(source="author.namespaces.all", child=s.CharField())
    expires = s.DateTimeField()
    key = s.CharField(source="key.public", allow_null=True, help_text="The key that the token is bound to.")
    version = s.SerializerMethodField(help_text="Of the registry.")

    def get_version(self, token: Token) -> str:
        return version("packhouse")


class Enrolment(Shape):
    public = hash_field()


class EngineProfile(Shape):
    name = s.CharField()
    api = s.IntegerField()
    hash = s.CharField()
    profile = s.DictField()


class ProfileReader(Shape):
    knows = s.CharField(
        default="",
        allow_blank=True,
        max_length=200,
        help_text="The releases after 1.0 whose additions the caller can read, joined by commas, such as 1.1.",
    )


class WhoAmI(View):
    @describe_operation("whoami", Identity)
    def get(self, request: Request) -> Response:
        """Whom the token speaks for."""
        return Response(Identity(self.token).data)


class Keys(View):
    @describe_operation("enrol_key", Identity, body=Enrolment)
    def post(self, request: Request) -> Response:
        """Bind the token to an Ed25519 public key, in hex. It can never be bound to another."""
        body = self.read_json(Enrolment)
        enrol_key(self.token, body["public"])
        return Response(Identity(self.token).data)


class Profile(View):
    @describe_operation("profile", EngineProfile, query=ProfileReader)
    def get(self, request: Request) -> Response:
        """The engine profile in force, without what came with a release that `knows` does not name."""
        known_releases = self.read_query(ProfileReader)["knows"].split(",")
        profile = profile_for_reader(current_profile(), known_releases)
        return Response(
            {
                "name": profile.name,
                "api": profile.api,
                "hash": profile_hash(profile),
                "profile": profile.source,
            }
        )
