"""Computes the hash that identifies a profile."""

from functools import lru_cache

import rfc8785

from packs.engine.profile import Profile
from packs.wire.fields import sha256


@lru_cache(maxsize=16)
def profile_hash(profile: Profile) -> str:
    """Return the profile's hash. It is the same however the profile's blocks are divided among files."""
    source = dict(profile.source)
    for key in ("blocks", "nodes"):
        # Canonical JSON sorts an object's keys, so this makes the order of the declarations irrelevant.
        source[key] = {declared["type"]: declared for declared in profile.source.get(key, ())}
    return sha256(rfc8785.dumps(source))
