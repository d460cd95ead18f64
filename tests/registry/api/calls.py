"""The API through Django's test client, as an author who has a token and a key."""

import json

from django.test import Client

from packs.packing.building import COMPILER_VERSION
from packs.packing.hashes import profile_hash
from packs.wire.fields import sha256
from packs.wire.submission import Submission
from registry.access.keys import enrol_key
from registry.access.tokens import issue_token
from registry.intake.checking import check_pending
from registry.policy import OPERATOR
from tests.registry.cast import private_key_of
from tests.support.documents import content_of


class Caller:
    def __init__(self, principal, key=None):
        self.key = key or private_key_of(principal.author)
        self.token, secret = issue_token(OPERATOR, principal.author)
        enrol_key(self.token, self.key.public_key)
        self.client = Client(headers={"Authorization": f"Bearer {secret}"})

    def call(self, method, path, body=b""):
        data = body if isinstance(body, bytes) else json.dumps(body)
        return self.client.generic(
            method, path if path[0] == "/" else f"/api/v1/{path}", data, "application/json"
        )

    def get(self, path):
        response = self.call("GET", path)
        assert response.status_code == 200, response.content
        return response.json()

    def signed(self, document, *, content=None, **claims):
        """Upload a document's files, and return its signed submission, with any claims changed."""
        content, source = content or content_of(document), json.dumps(document).encode()
        for data in (content.pack, source, *content.asset_files.values()):
            assert self.call("PUT", f"blobs/{sha256(data)}/", data).status_code == 204
        honest = {"item": content.item, "pack": content.hash, "source": sha256(source), "report": "0" * 64}
        tools = {"compiler": COMPILER_VERSION, "profile": profile_hash(content.profile)}
        return Submission(**honest | tools | claims).sign(self.key)

    def upload(self, document, **changes):
        """The submission, once the registry has checked it."""
        response = self.call("POST", "submissions/", self.signed(document, **changes))
        assert response.status_code == 202, response.content
        check_pending()
        return self.get(f"submissions/{response.json()['id']}/")


def refusal(response):
    """The status and the rules of an error."""
    errors = response.json()["errors"]
    assert all(error["hint"] for error in errors)
    return response.status_code, *(error["rule"] for error in errors)
