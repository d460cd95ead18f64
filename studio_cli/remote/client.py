"""The registry over HTTP. Its refusals arrive as findings, and are raised as this side's own are."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from packs.base.findings import Failure, Finding, Refusal
from studio_cli.folder.settings import Settings, find_settings
from studio_cli.framework.context import Context
from studio_cli.remote.credentials import logins

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse

RegistryFlag = Annotated[
    str | None, "The registry's address. Default: STUDIO_REGISTRY, studio.toml, the last login."
]
TokenFlag = Annotated[str | None, "Your token. Default: STUDIO_TOKEN, then the one kept by `studio login`."]
KeyFlag = Annotated[Path | None, "Your author key's file. Default: STUDIO_KEY, then one kept in STUDIO_HOME."]

_ADDRESS = re.compile(r"https?://[^\s/?#@]+(/[!-~]*)?")
_ITEM = re.compile(r"[a-z]+/[a-z0-9][a-z0-9._-]{0,63}")


class Missing(Refusal):
    """The registry has no such thing."""


class Client:
    def __init__(self, registry: str, token: str) -> None:
        import urllib3

        self.registry = registry
        self.token = token
        self._retries = urllib3.Retry(
            total=4,
            backoff_factor=0.15,
            allowed_methods=None,
            status_forcelist=(502, 503, 504),
            raise_on_status=False,
            retry_after_max=5,
        )
        self._pool = urllib3.PoolManager(timeout=urllib3.Timeout(connect=5, read=30))

    def get(self, path: str, **query: str | int | None) -> Any:
        return self._json(self._request("GET", path, query=query))

    def send(
        self, method: str, path: str, value: Mapping[str, Any] | bytes | None = None, *, once: bool = False
    ) -> Any:
        """A request that gets no answer is sent again, unless `once`."""
        body = value if isinstance(value, bytes | None) else json.dumps(value).encode()
        return self._json(self._request(method, path, body=body, content_type="application/json", once=once))

    def pages(self, path: str, **query: str | int | None) -> Iterator[Any]:
        """Every row of a paged list."""
        while True:
            page = self.get(path, **query)
            yield from page["results"]
            if page["next"] is None:
                return
            query["after"] = page["next"]

    def upload(self, hash: str, data: bytes) -> None:
        self._request("PUT", f"blobs/{hash}/", body=data, content_type="application/octet-stream")

    def pack(self, hash: str) -> bytes | None:
        try:
            data = self._request("GET", f"blobs/{hash}/").data
        except Missing:
            return None
        if hashlib.sha256(data).hexdigest() != hash:
            found = f"The registry sent other bytes for {hash}"
            raise Failure(
                Finding(rule="hash-mismatch", found=found, hint="Try again, and then tell its operator.")
            )
        return data

    asset = pack

    def offered(self, item: str, channel: str) -> str | None:
        """The newest pack of an item that a channel offers."""
        try:
            offers = self.get(f"channels/{channel}/items/{item_name(item)}/")["offers"]
        except Missing:
            return None
        return offers[0]["pack"] if offers else None

    def _request(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, str | int | None] | None = None,
        body: bytes | None = None,
        content_type: str | None = None,
        once: bool = False,
    ) -> "BaseHTTPResponse":
        from urllib.parse import quote, urlencode

        from urllib3.exceptions import HTTPError

        given = urlencode({name: value for name, value in (query or {}).items() if value is not None})
        url = f"{self.registry}/api/v1/{quote(path, errors='replace')}" + (f"?{given}" if given else "")
        headers = {"Authorization": f"Bearer {self.token}"}
        if content_type:
            headers["Content-Type"] = content_type
        try:
            # A redirect is not followed: it would carry the token off.
            response = self._pool.request(
                method, url, body=body, headers=headers, redirect=False, retries=0 if once else self._retries
            )
        except HTTPError as error:
            cause = getattr(error, "reason", error)
            raise self._unreachable(f"is out of reach ({cause.__cause__ or cause})") from None
        if response.status < 300:
            return response
        try:
            findings = [Finding.from_json(each) for each in json.loads(response.data)["errors"]]
        except (ValueError, KeyError, TypeError):
            findings = []
        if not findings:
            raise self._unreachable(f"answered {response.status}, and not as a Packhouse registry does")
        if response.status >= 500:
            raise Failure(*findings)
        raise Missing(*findings) if response.status == 404 else Refusal(*findings)

    def _json(self, response: "BaseHTTPResponse") -> Any:
        try:
            return None if response.status == 204 else json.loads(response.data)
        except ValueError:
            raise self._unreachable("did not answer in JSON") from None

    def _unreachable(self, how: str) -> Failure:
        hint = "Check the address, and that the registry is running. Then run the command again."
        return Failure(Finding(rule="registry-unreachable", found=f"{self.registry} {how}", hint=hint))


def connect(
    ctx: Context, settings: Settings | None = None, *, registry: str | None = None, token: str | None = None
) -> Client:
    """Flags come first, then the environment, then `studio.toml`, then what `studio login` kept."""
    address = (
        registry
        or ctx.env.get("STUDIO_REGISTRY")
        or (settings or find_settings(Path.cwd())).registry
        or next(reversed(list(logins(ctx))), None)
    )
    if not address:
        hint = "Run `studio login --registry URL --token TOKEN`, or set STUDIO_REGISTRY and STUDIO_TOKEN."
        raise Refusal(Finding(rule="no-registry", found="No registry is set", hint=hint))
    address = address.strip().rstrip("/").removesuffix("/api/v1")
    if not _ADDRESS.fullmatch(address):
        hint = "Write it in full, such as https://packhouse.example.com or http://127.0.0.1:8000."
        raise Refusal(
            Finding(rule="no-registry", found=f"{address!r} is not a registry's address", hint=hint)
        )
    secret = (token or ctx.env.get("STUDIO_TOKEN") or logins(ctx).get(address, "")).strip()
    if not re.fullmatch(r"[!-~]+", secret):
        found = (
            "The token has spaces or characters that no token has"
            if secret
            else f"No token is set for {address}"
        )
        hint = (
            "Run `studio login --token TOKEN`, or set STUDIO_TOKEN. An admin issues tokens on the dashboard."
        )
        raise Refusal(Finding(rule="bad-token", found=found, hint=hint))
    return Client(address, secret)


def item_name(text: str) -> str:
    if not _ITEM.fullmatch(text):
        hint = "Write the kind, a slash and the id, in lower case: map/tiny-arena. `studio status` lists the items."
        raise Refusal(Finding(rule="usage", found=f"{text!r} is not an item", allowed="KIND/ID", hint=hint))
    return text
