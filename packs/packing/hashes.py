"""The hashes that name things."""

from functools import lru_cache

import rfc8785

from packs.engine.profile import Profile
from packs.wire.fields import sha256


@lru_cache(maxsize=16)
def profile_hash(profile: Profile) -> str:
    """The same however the profile's blocks are divided among files."""
    by_type = {
        key: {each["type"]: each for each in profile.source.get(key, ())} for key in ("blocks", "nodes")
    }
    return sha256(rfc8785.dumps({**profile.source, **by_type}))
