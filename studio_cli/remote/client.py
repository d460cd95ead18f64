"""The HTTP client for a registry. The registry's errors arrive as findings, and are raised like local ones."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from http import HTTPStatus
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from packs.base.findings import Failure, Finding, Problem, Refusal
from packs.names import ITEM
from studio_cli.folder.settings import Settings, find_settings
from studio_cli.framework.context import Context
from studio_cli.remote.credentials import read_logins

if TYPE_CHECKING:
    from urllib3 import BaseHTTPResponse

RegistryFlag = Annotated[
    str | None, "The registry's address. Default: STUDIO_REGISTRY, studio.toml, the last login."
]
TokenFlag = Annotated[str | None, "Your token. Default: STUDIO_TOKEN, then the one kept by `studio login`."]
KeyFlag = Annotated[Path | None, "Your author key's file. Default: STUDIO_KEY, then one kept in STUDIO_HOME."]

# How many rows to ask for at a time, when all of a long list is needed.
LARGE_PAGE = 500
_ADDRESS = re.compile(r"https?://[^\s/?#@]+(/[!-~]*)?")
# Printable ASCII, with no spaces.
_TOKEN = re.compile(r"[!-~]+")
_CHECK_THE_ADDRESS = "Check the address, and that the registry is running. Then run the command again."


class NotFound(Refusal):
    """The registry answered that it has no such thing."""


class Client:
    """Calls one registry's API with one token. Paths are relative to `/api/v1/`.

    A request that the registry refuses raises a Refusal. A registry that fails or is out of reach raises a Failure.
    """

    def __init__(self, registry: str, token: str) -> None:
        import urllib3

        from packs.system.network import Connections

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
        self._connections = Connections(timeout=urllib3.Timeout(connect=5, read=30))

    def get(self, path: str, **query: str | int | None) -> Any:
        """Send a GET, and return the JSON answer."""
        return self._read_json(self._request("GET", path, query=query))

    def send(
        self, method: str, path: str, value: Mapping[str, Any] | bytes | None = None, *, once: bool = False
    ) -> Any:
        """Send JSON, and return the JSON answer. A request that gets no answer is sent again, unless `once`."""
        if isinstance(value, bytes | None):
            body = value
        else:
            body = json.dumps(value).encode()
        response = self._request(method, path, body=body, content_type="application/json", once=once)
        return self._read_json(response)

    def get_rows(self, path: str, **query: str | int | None) -> Iterator[Any]:
        """Yield every row of a paged list, and fetch each page when it is needed."""
        while True:
            page = self.get(path, **query)
            yield from page["results"]
            if page["next"] is None:
                return
            query["after"] = page["next"]

    def upload_missing(self, files_by_hash: Mapping[str, bytes]) -> None:
        """Store those of these packs, assets and source files that the registry lacks."""
        missing = self.send("POST", "blobs/missing/", {"hashes": list(files_by_hash)})["missing"]
        for file_hash in missing:
            data = files_by_hash[file_hash]
            self._request("PUT", f"blobs/{file_hash}/", body=data, content_type="application/octet-stream")

    def download(self, file_hash: str) -> bytes | None:
        """Return the pack or asset with this hash, or None if the registry lacks it. The hash is checked."""
        try:
            data = self._request("GET", f"blobs/{file_hash}/").data
        except NotFound:
            return None
        if hashlib.sha256(data).hexdigest() != file_hash:
            found = f"The registry sent other bytes for {file_hash}"
            hint = "Try again, and then tell its operator."
            raise Failure(Finding(rule="hash-mismatch", found=found, hint=hint))
        return data

    def find_offered_pack(self, item: str, channel: str) -> str | None:
        """Return the hash of the pack that ITEM@CHANNEL names, or None if the channel offers none."""
        try:
            offers = self.get(f"channels/{channel}/items/{check_item_name(item)}/")["offers"]
        except NotFound:
            return None
        return choose_offered_pack(offers)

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
        """Send one request with the token. Return the response if it is a success, and raise otherwise."""
        from urllib3.exceptions import HTTPError

        url = self._url(path, query or {})
        headers = {"Authorization": f"Bearer {self.token}"}
        if content_type:
            headers["Content-Type"] = content_type
        retries = 0 if once else self._retries
        try:
            response = self._connections.request(method, url, body=body, headers=headers, retries=retries)
        except HTTPError as error:
            reason = getattr(error, "reason", error)
            raise self._unreachable(
                f"is out of reach ({reason.__cause__ or reason})", _hint_for(reason)
            ) from None
        if response.status >= HTTPStatus.MULTIPLE_CHOICES:
            raise self._error_from(response)
        return response

    def _url(self, path: str, query: Mapping[str, str | int | None]) -> str:
        """Return the whole URL of an API path. Query values that are None are left out."""
        from urllib.parse import quote, urlencode

        url = f"{self.registry}/api/v1/{quote(path, errors='replace')}"
        given = {name: value for name, value in query.items() if value is not None}
        if given:
            url += "?" + urlencode(given)
        return url

    def _error_from(self, response: "BaseHTTPResponse") -> Problem:
        """Return the exception for a response that is not a success, with the findings that it holds."""
        try:
            findings = [Finding.from_json(error) for error in json.loads(response.data)["errors"]]
        except (ValueError, KeyError, TypeError):
            findings = []
        if not findings:
            return self._unreachable(f"answered {response.status}, and not as a Packhouse registry does")
        if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return Failure(*findings)
        if response.status == HTTPStatus.NOT_FOUND:
            return NotFound(*findings)
        return Refusal(*findings)

    def _read_json(self, response: "BaseHTTPResponse") -> Any:
        """Return a response's JSON, or None if it has no content."""
        if response.status == HTTPStatus.NO_CONTENT:
            return None
        try:
            return json.loads(response.data)
        except ValueError:
            raise self._unreachable("did not answer in JSON") from None

    def _unreachable(self, what_happened: str, hint: str = _CHECK_THE_ADDRESS) -> Failure:
        """Return the Failure for an address at which no registry answers."""
        found = f"{self.registry} {what_happened}"
        return Failure(Finding(rule="registry-unreachable", found=found, hint=hint))


def choose_offered_pack(offers: Sequence[Any]) -> str | None:
    """Return the hash of the newest pack among an item's offers, or None if it has none.

    An offer with an audience, or a preload, counts only if there is no other.
    """
    if not offers:
        return None
    for_everyone = [offer for offer in offers if offer["needs"].keys() == {"api"}]
    pack_hash: str = (for_everyone or offers)[0]["pack"]
    return pack_hash


def _hint_for(error: Exception) -> str:
    """Return what to do about a connection that failed with this error."""
    from urllib3.exceptions import ProxyError, SSLError

    from packs.system.network import BadProxySetting

    if isinstance(error, ProxyError | BadProxySetting):
        return "Check the proxy in HTTPS_PROXY or HTTP_PROXY, or add the registry's host to NO_PROXY."
    if isinstance(error, SSLError):
        return (
            "Check the address. If your company signs its own certificates, add its authority to this "
            "system's trust store, or name that authority's file in SSL_CERT_FILE."
        )
    return _CHECK_THE_ADDRESS


def connect(
    ctx: Context, settings: Settings | None = None, *, registry: str | None = None, token: str | None = None
) -> Client:
    """Return a client for the user's registry. Raise a Refusal if the address or the token is missing or wrong.

    Flags come first, then the environment, then `studio.toml`, then what `studio login` kept. Nothing is sent yet.
    """
    address = _clean_address(registry or _find_default_address(ctx, settings))
    token = token or ctx.env.get("STUDIO_TOKEN") or read_logins(ctx).get(address, "")
    return Client(address, _clean_token(token, address))


def connect_to_both(
    ctx: Context, *, origin: str | None, origin_token: str | None, target: str, target_token: str | None
) -> tuple[Client, Client]:
    """Return clients for two registries, each with a token that is known to be its own. Nothing is sent yet."""
    origin_address = _clean_address(origin or _find_default_address(ctx, None))
    target_address = _clean_address(target)
    if origin_address == target_address:
        found = f"{target_address} is both the registry to take from and the one to give to"
        hint = "Name the staging registry with --registry, and the other with --to."
        raise Refusal(Finding(rule="usage", found=found, hint=hint))
    target_token = target_token or ctx.env.get("STUDIO_TO_TOKEN")
    origin_client = _connect_with_own_token(ctx, origin_address, origin_token, "give --token")
    target_client = _connect_with_own_token(ctx, target_address, target_token, "set STUDIO_TO_TOKEN")
    if origin_client.token == target_client.token:
        found = (
            f"The same token is set for {origin_address} and for {target_address}, so it was sent to neither"
        )
        hint = "Each registry issues its own. Run `studio login --registry URL --token TOKEN` for each."
        raise Refusal(Finding(rule="bad-token", found=found, hint=hint))
    return origin_client, target_client


def _connect_with_own_token(ctx: Context, address: str, token: str | None, other_way: str) -> Client:
    """Return a client with the given token, or else one that is kept for this very address.

    STUDIO_TOKEN counts only for the registry that STUDIO_REGISTRY or `studio.toml` names.
    """
    configured_address = ctx.env.get("STUDIO_REGISTRY") or find_settings(Path.cwd()).registry
    if not token and configured_address and _clean_address(configured_address) == address:
        token = ctx.env.get("STUDIO_TOKEN")
    token = token or read_logins(ctx).get(address)
    if not token:
        hint = f"Run `studio login --registry URL --token TOKEN` for that address, or {other_way}."
        raise Refusal(Finding(rule="bad-token", found=f"You are not logged in to {address}", hint=hint))
    return Client(address, _clean_token(token, address))


def _find_default_address(ctx: Context, settings: Settings | None) -> str | None:
    """Return the registry's address from the environment, or else `studio.toml`, or else the latest login."""
    address = ctx.env.get("STUDIO_REGISTRY")
    if address:
        return address
    settings = settings or find_settings(Path.cwd())
    if settings.registry:
        return settings.registry
    logged_in = list(read_logins(ctx))
    if logged_in:
        return logged_in[-1]
    return None


def _clean_address(address: str | None) -> str:
    """Return the address without a final slash or `/api/v1`. Raise a Refusal if it is missing or malformed."""
    if not address:
        hint = "Run `studio login --registry URL --token TOKEN`, or set STUDIO_REGISTRY and STUDIO_TOKEN."
        raise Refusal(Finding(rule="no-registry", found="No registry is set", hint=hint))
    address = address.strip().rstrip("/").removesuffix("/api/v1")
    if not _ADDRESS.fullmatch(address):
        found = f"{address!r} is not a registry's address"
        hint = "Write it in full, such as https://packhouse.example.com or http://127.0.0.1:8000."
        raise Refusal(Finding(rule="no-registry", found=found, hint=hint))
    return address


def _clean_token(token: str, address: str) -> str:
    """Return the token without the spaces around it. Raise a Refusal if it is empty or malformed."""
    token = token.strip()
    if _TOKEN.fullmatch(token):
        return token
    if token:
        found = "The token has spaces or characters that no token has"
    else:
        found = f"No token is set for {address}"
    hint = "Run `studio login --token TOKEN`, or set STUDIO_TOKEN. An admin issues tokens on the dashboard."
    raise Refusal(Finding(rule="bad-token", found=found, hint=hint))


def check_item_name(text: str) -> str:
    """Return the text if it is an item's name, such as map/tiny-arena. Raise a Refusal otherwise."""
    if not ITEM.fullmatch(text):
        hint = "Write the kind, a slash and the id, in lower case: map/tiny-arena. `studio status` lists the items."
        raise Refusal(Finding(rule="usage", found=f"{text!r} is not an item", allowed="KIND/ID", hint=hint))
    return text
