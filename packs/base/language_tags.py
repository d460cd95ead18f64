"""Chooses the language tag that suits a player best.

`unity/Runtime/Play/Languages/LanguageTag.cs` has the same rule. `conformance/languages.json` holds the two together.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

# Codes that Android and older tools still give, and the codes that they stand for.
_LANGUAGE_BY_ALIAS = {"iw": "he", "in": "id", "ji": "yi", "no": "nb", "tl": "fil"}
_TRADITIONAL_CHINESE_REGIONS = ("tw", "hk", "mo")
_USUAL_SCRIPT_BY_LANGUAGE = {"zh": "hans", "sr": "cyrl"}


class Tag(NamedTuple):
    """The parts of a language tag, in lower case. A part that it lacks is empty."""

    language: str
    script: str
    region: str
    # Its variants and extensions.
    rest: str


@lru_cache(maxsize=1024)
def parse_tag(text: str) -> Tag:
    """Split any text into the parts of a tag. Two tags for the same readers, such as zh_TW and zh-Hant-tw, are equal.

    It also reads what phones give: `pt_BR.UTF-8` and `zh_TW_#Hant`.
    """
    cleaned = re.sub(r"[A-Z]", lambda letter: letter[0].lower(), re.split(r"[.@]", text)[0])
    language, *subtags = cleaned.replace("#", "").replace("_", "-").split("-")
    language = _LANGUAGE_BY_ALIAS.get(language, language)
    script = ""
    region = ""
    while subtags:
        if not script and re.fullmatch(r"[a-z]{4}", subtags[0]):
            script = subtags.pop(0)
        elif not region and re.fullmatch(r"[a-z]{2}|[0-9]{3}", subtags[0]):
            region = subtags.pop(0)
        else:
            break
    if not script and language == "zh" and region in _TRADITIONAL_CHINESE_REGIONS:
        script = "hant"
    if not script:
        script = _USUAL_SCRIPT_BY_LANGUAGE.get(language, "")
    return Tag(language, script, region, "-".join(subtags))


def best_match(wanted: str, offered: Sequence[str]) -> int | None:
    """Return the index of the offered tag that suits a reader of `wanted` best, or None if none will do."""
    wanted_tag = parse_tag(wanted)
    candidates = []
    for index, text in enumerate(offered):
        distance = _distance(wanted_tag, parse_tag(text))
        if distance is not None:
            candidates.append((distance, index))
    if not candidates:
        return None
    return min(candidates)[1]


def _distance(wanted: Tag, offered: Tag) -> int | None:
    """Return how far an offered tag is from the wanted one, from 0, or None if it will not do."""
    if not wanted.language or wanted.language != offered.language:
        return None
    if wanted.script and offered.script and wanted.script != offered.script:
        return None
    if wanted.region == offered.region:
        distance = 0
    elif not offered.region:
        distance = 4
    elif wanted.language == "en":
        # The text as written is usually English. It suits en-US better than a translation for en-GB does.
        return None
    else:
        distance = 8
    if wanted.script != offered.script:
        distance += 2
    if offered.rest != wanted.rest:
        distance += 1
    return distance
