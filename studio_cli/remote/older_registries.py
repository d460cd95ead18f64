"""Keeps a request from a registry that is too old to carry out all of it."""

from packs.base.findings import Finding, Refusal
from studio_cli.remote.client import Client, NotFound


def require_limited_releases(client: Client) -> None:
    """Raise a Refusal if the registry is of release 1.0. Call it before sending an end, an audience or a preload.

    That release ignores the keys that it does not know, so it would offer the packs to everyone, with no end.
    """
    try:
        # This route came with limited releases.
        client.get("coming/", limit=1)
    except NotFound:
        found = f"{client.registry} runs Packhouse 1.0, which has no ends, audiences, tags or preloads"
        hint = "Nothing was changed. Ask its operator to upgrade it to 1.1 or later, then run this again."
        raise Refusal(Finding(rule="registry-too-old", found=found, hint=hint)) from None
