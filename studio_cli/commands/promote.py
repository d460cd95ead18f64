"""Take a pack, with all that it pins, from a staging registry to the test channel of another.

It needs no documents, and the hashes stay the same. The other registry compiles and gates each pack itself.
Then ask for live there: `studio request-live ITEM@test --registry URL`.
"""

from collections.abc import Sequence
from typing import Annotated, Any

from packs.base.findings import Finding, Refusal
from packs.base.plain_text import join_lines
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.client import Client, KeyFlag, connect_to_both
from studio_cli.remote.copying import SAME_PROFILE_HINT, copy_pack, find_pack, naming_registry
from studio_cli.remote.identity import enrol_key
from studio_cli.remote.offered_packs import fetch_offered_pack, fetch_pins, require_not_killed
from studio_cli.remote.polling import DEFAULT_WAIT_SECONDS, WaitFlag, wait_until_published
from studio_cli.remote.profile import fetch_profile


def run(
    ctx: Context,
    item: Annotated[str, "ITEM@CHANNEL in the staging registry, such as map/foundry@test."],
    *,
    to: Annotated[str, "The address of the registry that gets it."],
    to_token: Annotated[
        str | None, "Your token there. Default: STUDIO_TO_TOKEN, then your login there."
    ] = None,
    wait: WaitFlag = DEFAULT_WAIT_SECONDS,
    registry: Annotated[
        str | None, "The staging registry. Default: STUDIO_REGISTRY, studio.toml, the last login."
    ] = None,
    token: Annotated[str | None, "Your token for the staging registry."] = None,
    key: KeyFlag = None,
) -> Result:
    """Copy the packs that the target lacks, offer them on its test channel, and wait for its CDN."""
    origin, target = connect_to_both(
        ctx, origin=registry, origin_token=token, target=to, target_token=to_token
    )
    with naming_registry(origin):
        promoted = fetch_offered_pack(origin, item)
        packs = [*fetch_pins(origin, promoted), promoted]
        for pack in packs:
            require_not_killed(pack)
    warnings = _compare_profiles(origin, target)
    with naming_registry(target):
        copies = {pack["hash"]: find_pack(target, pack["hash"]) for pack in packs}
        for copy in filter(None, copies.values()):
            require_not_killed(copy)
        author_key = enrol_key(ctx, target, key)

    for done, pack in enumerate(packs):
        copy = copies[pack["hash"]]
        if copy is None or not copy["passed"]:
            ctx.progress(f"Copying {pack['item']}", done, len(packs))
            copies[pack["hash"]] = copy_pack(origin, target, author_key, pack, seconds=wait)

    # A pin must be on test before it can go live with the pack. One that was offered there before is left alone.
    packs_to_offer = [pack for pack in packs if pack is promoted or _is_new_to_testers(copies[pack["hash"]])]
    with naming_registry(target):
        changed_hashes, offer_warnings = _offer_on_test(target, packs_to_offer, item.partition("@")[2])
    wait_until_published(ctx, target, "test", wait)

    rows = []
    for copy in copies.values():
        row = {name: copy[name] for name in ("item", "hash", "bytes", "revision", "url")}
        row["changed"] = copy["hash"] in changed_hashes
        rows.append(row)
    return Result(
        data={"from": origin.registry, "to": target.registry, "channel": "test", "packs": rows},
        warnings=warnings + offer_warnings,
        text=join_lines([_describe(row) for row in rows]),
    )


def _compare_profiles(origin: Client, target: Client) -> list[Finding]:
    """Raise a Refusal if the registries are for different games. Return a warning if one profile is only newer.

    Staging often gets a profile first. The target's own compiler and gate then decide whether the pack fits.
    """
    with naming_registry(origin):
        ours = fetch_profile(origin)
    with naming_registry(target):
        theirs = fetch_profile(target)
    if ours["hash"] == theirs["hash"]:
        return []
    found = (
        f"{origin.registry} has the profile {_name_profile(ours)}, "
        f"and {target.registry} has {_name_profile(theirs)}"
    )
    finding = Finding(rule="profile-mismatch", found=found, hint=SAME_PROFILE_HINT)
    if ours["name"] != theirs["name"]:
        raise Refusal(finding)
    return [finding]


def _name_profile(profile: Any) -> str:
    return f"{profile['name']} (api {profile['api']}, {profile['hash'][:12]})"


def _is_new_to_testers(copy: Any) -> bool:
    """Return whether the target has never had this pack on test or live."""
    return {"test", "live"}.isdisjoint(copy["channels"])


def _offer_on_test(
    target: Client, packs: Sequence[Any], origin_channel: str
) -> tuple[set[str], list[Finding]]:
    """Release the origin's packs in order. Return the hashes of those that were not current, and any warnings.

    Each takes its own request, because one request cannot mix required packs with those on demand.
    """
    changed_hashes = set()
    warnings: list[Finding] = []
    for pack in packs:
        request = {"packs": [pack["hash"]], "onDemand": not _is_required(pack, origin_channel)}
        released = target.send("POST", "channels/test/offers/", request)
        changed_hashes.update(released["changed"])
        warnings += map(Finding.from_json, released["warnings"])
    return changed_hashes, warnings


def _is_required(pack: Any, origin_channel: str) -> bool:
    """Return whether the origin's phones fetch this pack at the splash."""
    for channel in (origin_channel, "test", "live", "internal"):
        if channel in pack["channels"]:
            return bool(pack["channels"][channel]["required"])
    return False


def _describe(row: dict[str, Any]) -> str:
    state = "is now on test" if row["changed"] else "was there already"
    return f"{row['item']} r{row['revision']} {state}: {row['url']}"
