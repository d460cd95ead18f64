"""Reads and installs the engine profile. A new profile may only add, so that every stored pack still opens."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from django.db.models import Max

from packs.base.findings import Refusal
from packs.documents.profiles import check_profile
from packs.engine.adoption import builtin_up_to
from packs.engine.checks.compatibility import removals
from packs.engine.loading import builtin_profile, profile_from_json
from packs.engine.profile import Profile
from packs.packing.hashes import profile_hash
from registry.audit import record_event
from registry.locks import release_lock
from registry.models import EngineProfile, Revision
from registry.policy import Action, Principal, require


def current_profile() -> Profile:
    """Return the newest installed profile, or the built-in one if none has been installed."""
    newest_hash = EngineProfile.objects.order_by("-id").values_list("hash", flat=True).first()
    if not newest_hash:
        return builtin_profile()
    return _load_stored_profile(newest_hash)


@lru_cache(maxsize=4)
def _load_stored_profile(stored_hash: str) -> Profile:
    """Read and parse the installed profile that has this hash."""
    row = EngineProfile.objects.filter(hash=stored_hash).latest("id")
    return profile_from_json(json.loads(row.source))


def install_profile(principal: Principal, source: Mapping[str, Any]) -> Profile:
    """Make `source`, a profile as one JSON object, the profile in force, and return it.

    Raises `Refusal` if it is not valid, or if it removes something from the current profile. Until the first
    pack is uploaded, any valid profile may be installed.
    """
    require(principal, Action.ADMINISTER)
    findings = check_profile(source)
    if findings:
        raise Refusal(*findings)
    profile = profile_from_json(source)
    new_hash = profile_hash(profile)
    with release_lock():
        current = current_profile()
        if new_hash == profile_hash(current):
            return current
        if Revision.objects.exists():
            removal_findings = removals(_profile_to_keep(current), profile)
            if removal_findings:
                raise Refusal(*removal_findings)
        EngineProfile.objects.create(
            hash=new_hash,
            name=profile.name,
            api=profile.api,
            source=json.dumps(profile.source),
            added_by=principal.name,
        )
        summary = f"installed the profile {profile.name} (api {profile.api})"
        record_event(principal, "profile-installed", summary, hash=new_hash)
    return profile


def _profile_to_keep(current: Profile) -> Profile:
    """Return the profile to which the next one may only add.

    The built-in profile gained its additions by an upgrade, not by the game's choice. So only those that a stored
    pack may use must be kept.
    """
    if EngineProfile.objects.exists():
        return current
    highest_api = Revision.objects.aggregate(api=Max("api"))["api"]
    return builtin_up_to(highest_api)
