"""Looks language tags up in the registry of BCP 47: whether one is valid, and which way its language is written."""

import re
from functools import lru_cache

import langcodes
from fontTools.unicodedata import script_horizontal_direction

from packs.base.language_tags import parse_tag

_TAG_PATTERN = r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*"
# Countries' codes that are often written for their languages, and that are no language's code.
_LANGUAGE_BY_COUNTRY = {
    "jp": "ja",
    "cn": "zh-Hans",
    "cz": "cs",
    "dk": "da",
    "gr": "el",
    "ua": "uk",
    "vn": "vi",
}
TAG_IN_WORDS = "a BCP 47 tag, such as fr, pt-BR or zh-Hant"


@lru_cache(maxsize=1024)
def is_valid_tag(text: str) -> bool:
    """Return whether a text is a tag whose language, script and region are all registered."""
    return bool(re.fullmatch(_TAG_PATTERN, text)) and langcodes.tag_is_valid(text)


def tag_hint(text: str) -> str:
    """Return a sentence that says what to write in place of a tag that is not valid."""
    corrected = _LANGUAGE_BY_COUNTRY.get(text.lower(), text.strip().replace("_", "-"))
    if is_valid_tag(corrected):
        return f'Write "{corrected}".'
    return (
        'Write the language\'s code, such as "hi" for Hindi. A script or a region may follow, as in "pt-BR".'
    )


@lru_cache(maxsize=1024)
def is_right_to_left(tag: str) -> bool:
    """Return whether a language is written from right to left. An invalid tag's is not."""
    if not is_valid_tag(tag):
        return False
    script = parse_tag(tag).script.title() or langcodes.Language.get(tag).maximize().script
    return bool(script_horizontal_direction(script, "LTR") == "RTL")
