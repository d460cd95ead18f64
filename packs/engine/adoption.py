"""Works out which releases' additions a profile lacks, and how to tell a game to adopt them."""

import json
from collections.abc import Iterator

from packs.engine.loading import builtin_additions, builtin_profile, builtin_with, profile_from_json
from packs.engine.profile import Profile


def further_adoptions(profile: Profile) -> Iterator[tuple[Profile, str]]:
    """Yield the profile as it would be if it adopted one more release, then two more, and so on.

    Each comes with the hint that says what to write in the profile to get it.
    """
    next_api = profile.api + 1
    adopts = dict(profile.adopts)
    for release in builtin_additions():
        if release in adopts:
            continue
        adopts[release] = next_api
        hint = (
            f"This came with Packhouse {release}, and the profile {profile.name} has not adopted it. "
            f'Once the app supports it, set "api": {next_api} and "adopts": {json.dumps(adopts)} in the profile.'
        )
        yield profile_from_json({**profile.source, "api": next_api, "adopts": dict(adopts)}), hint


def hint_to_adopt_type(block_type: str, profile: Profile) -> str | None:
    """Return how to adopt the release that brings a block or node type, if the profile lacks it for that reason."""
    if block_type in profile.blocks or block_type in profile.nodes:
        return None
    for adopting, hint in further_adoptions(profile):
        if block_type in adopting.blocks or block_type in adopting.nodes:
            return hint
    return None


def builtin_up_to(api: int) -> Profile:
    """Return the built-in profile with only the additions that it has at this api."""
    adopts = builtin_profile().adopts
    return builtin_with([release for release in adopts if adopts[release] <= api])
