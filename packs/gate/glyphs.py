"""A pack's fonts can show its text."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from packs.base.findings import Finding, pointer
from packs.base.hints import counted, listed, quoted
from packs.engine.specs import GORE_LEVELS
from packs.gate.report import Check
from packs.model.content import BoundBlock, Content
from packs.runtime.values import Env, resolve

# Symbols and dingbats, private use, and emoji. Ranges, since Unicode's categories differ between Pythons.
_PICTURES = ((0x2300, 0x2BFF), (0xE000, 0xF8FF), (0x1F000, 0x1FAFF), (0xF0000, 0x10FFFF))


def check_glyphs(content: Content) -> Check:
    lines = list(dict.fromkeys(_lines(content)))
    own = [(path, text, font) for path, text, font in lines if font]
    pictures = _pictures_in("".join(text for _, text, font in lines if not font))
    doubt = f" See in the game that its own font has {_named(pictures)}." if pictures else ""
    if not own:
        why = f"Its text is in the game's own font, which the gate does not have.{doubt}"
        return Check("glyphs", "not checked", why) if lines else Check.of("glyphs", "It shows no text.")
    from packs.assets.fonts import characters_of

    @cache
    def characters(font: str) -> frozenset[str]:
        return frozenset.intersection(*(characters_of(file.data) for file in content.assets[font].values()))

    findings = []
    for path, text, font in own:
        if missing := [c for c in dict.fromkeys(text) if c not in characters(font) and _is_drawn(c)]:
            findings.append(
                Finding(
                    rule="missing-glyph",
                    path=path,
                    found=f"The font {quoted(font)} has no glyph for {_named(missing)} in {quoted(text)}",
                    hint='Reword the text, use a font that covers its script, or remove "font" to use the game\'s own.',
                )
            )
    summary = f"{counted(len(own), 'text')} checked against the pack's fonts, translations included."
    if findings:
        summary += f" Glyphs are missing from {len(findings)}."
    return Check.of("glyphs", summary + doubt, findings)


def doubtful_glyphs(content: Content) -> Iterator[Finding]:
    """For lint. Only the game knows what its font has, so these cannot fail the gate."""
    for path, text, font in dict.fromkeys(_lines(content)):
        if not font and (pictures := _pictures_in(text)):
            yield Finding(
                rule="doubtful-glyph",
                path=path,
                found=f"{quoted(text)} has {_named(pictures)}, which a font for text often draws as an empty box",
                hint='Remove it, or name a "font" asset that has it, which the gate then checks.',
            )


def _pictures_in(text: str) -> list[str]:
    return [c for c in dict.fromkeys(text) if any(first <= ord(c) <= last for first, last in _PICTURES)]


def _named(characters: Iterable[str]) -> str:
    return listed((f"{c} (U+{ord(c):04X})" for c in characters), most=12)


def _is_drawn(character: str) -> bool:
    """Line ends, joiners and variation selectors steer the layout, and need no glyph."""
    return unicodedata.category(character) not in ("Cc", "Cf") and not "\ufe00" <= character <= "\ufe0f"


def _lines(content: Content) -> Iterator[tuple[str, str, str | None]]:
    """Each text that a player may see: where it is written, its words and its font."""
    for gore in GORE_LEVELS:
        env = Env(gore=gore)
        translations = _translations(content, env)
        for part in content.blocks:
            for path, text, font in _lines_of(part, env):
                yield from ((path, each, font) for each in (text, *translations.get(text, ())))


def _lines_of(part: BoundBlock, env: Env) -> Iterator[tuple[str, str, str | None]]:
    for bound in part.behaviours if not part.gore or env.gore in part.gore else ():
        if "font" in bound.slots and (text := resolve(bound.slots.get("text"), env)):
            path = part.path + (pointer("p", bound.params["text"]) if "text" in bound.params else "")
            yield path, text, resolve(bound.slots["font"], env)


def _translations(content: Content, env: Env) -> Mapping[str, list[str]]:
    entries = (
        entry for _, bound in content.having("phrases") for entry in resolve(bound.slots["entries"], env)
    )
    return {entry["text"]: [each["text"] for each in entry.get("translations") or ()] for entry in entries}
