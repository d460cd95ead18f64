"""The engine profile in force. A new one may only add, so that every stored pack still opens."""

import json
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from packs.base.findings import Refusal
from packs.documents.profiles import check_profile
from packs.engine.checks.compatibility import removals
from packs.engine.loading import builtin_profile, profile_from_json
from packs.engine.profile import Profile
from packs.packing.hashes import profile_hash
from registry.audit import record
from registry.locks import release_lock
from registry.models import EngineProfile, Revision
from registry.policy import Action, Principal, require


def current_profile() -> Profile:
    newest = EngineProfile.objects.order_by("-id").values_list("hash", flat=True).first()
    return _stored_profile(newest) if newest else builtin_profile()


@lru_cache(maxsize=4)
def _stored_profile(hash: str) -> Profile:
    return profile_from_json(json.loads(EngineProfile.objects.filter(hash=hash).latest("id").source))


def install_profile(principal: Principal, source: Mapping[str, Any]) -> Profile:
    """`source` is a profile as one JSON object. Until a first pack is uploaded, it may be any profile."""
    require(principal, Action.ADMINISTER)
    if findings := check_profile(source):
        raise Refusal(*findings)
    profile = profile_from_json(source)
    hash = profile_hash(profile)
    with release_lock():
        current = current_profile()
        if hash == profile_hash(current):
            return current
        if Revision.objects.exists() and (findings := removals(current, profile)):
            raise Refusal(*findings)
        EngineProfile.objects.create(
            hash=hash,
            name=profile.name,
            api=profile.api,
            source=json.dumps(profile.source),
            added_by=principal.name,
        )
        record(
            principal,
            "profile-installed",
            f"installed the profile {profile.name} (api {profile.api})",
            hash=hash,
        )
    return profile
