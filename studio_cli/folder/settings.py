"""Reads the content folder's `studio.toml`. A lone document needs none."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from packs.base.encoding import decode, split_lines
from packs.base.findings import Finding, Refusal, nearest

SETTINGS_FILE = "studio.toml"
# For each key, the type of its value, and the words for that value in a hint.
_KEYS = {
    "registry": (str, 'an address, such as "https://packhouse.example.com"'),
    "profile": (str, 'a folder, relative to this file, such as "game/profile"'),
    "runner": (list, 'a command as a list of words, such as ["./run-in-game", "--headless"]'),
}
_TOML_STRING = r""""(?:[^"\\\n]|\\.)*"|'[^'\n]*'"""
_NO_BREAK_SPACE = "\u00a0"


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """The settings of one content folder."""

    # The content folder: where `studio.toml` is, or without one the folder where the search for it began.
    root: Path
    registry: str | None = None
    profile: Path | None = None
    runner: tuple[str, ...] = ()

    def names_profile(self, folder: Path) -> bool:
        """Return whether the `profile` setting leads to this folder."""
        return self.profile is not None and self.profile.resolve() == folder.resolve()


def find_settings(start: Path) -> Settings:
    """Return the settings for a file or folder: those of the nearest `studio.toml` at or above it."""
    if start.is_dir():
        folder = start.resolve()
    else:
        folder = start.absolute().parent.resolve()
    for candidate in (folder, *folder.parents):
        if (candidate / SETTINGS_FILE).is_file():
            return _read_settings(candidate / SETTINGS_FILE)
    return Settings(root=folder)


def _read_settings(file: Path) -> Settings:
    """Read a `studio.toml`. Raise a Refusal that names the line of its first mistake."""
    text = _read_text(file)
    values = _parse_toml(file, text)
    for key, value in values.items():
        _check_setting(file, text, key, value)
    profile = None
    if "profile" in values:
        profile = file.parent / values["profile"].replace("\\", "/")
    runner = tuple(values.get("runner", ()))
    return Settings(root=file.parent, registry=values.get("registry"), profile=profile, runner=runner)


def _read_text(file: Path) -> str:
    """Read the file in any Unicode encoding, and replace CR line ends and no-break spaces outside strings.

    Editors and web pages put those two in, and TOML forbids them.
    """
    try:
        text, _encoding = decode(file.read_bytes())
    except Refusal as refusal:
        cause = refusal.findings[0]
        raise _bad_settings(file, cause.line, cause.found or "", cause.hint) from None
    text = "\n".join(split_lines(text))
    if _NO_BREAK_SPACE not in text:
        return text
    return re.sub(f"(?P<string>{_TOML_STRING})|{_NO_BREAK_SPACE}", lambda match: match["string"] or " ", text)


def _parse_toml(file: Path, text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        match = re.search(r"at line (\d+)", str(error))
        line = int(match[1]) if match else None
        hint = 'Write each setting once, as key = "value", with straight quotes, and with / in paths.'
        raise _bad_settings(file, line, str(error), hint) from None


def _check_setting(file: Path, text: str, key: str, value: object) -> None:
    """Raise a Refusal if the key is unknown or its value is not usable."""
    if key not in _KEYS:
        suggestion = nearest(key, _KEYS)
        if suggestion:
            hint = f'Rename it to "{suggestion}".'
        else:
            hint = f"Use {', '.join(_KEYS)}."
        raise _bad_settings(file, _find_line(key, text), f"Unknown key {key!r}", hint)
    expected_type, description = _KEYS[key]
    if not isinstance(value, expected_type) or not _is_usable_value(value):
        raise _bad_settings(file, _find_line(key, text), f"{key} = {value!r}", f"Set {key} to {description}.")


def _is_usable_value(value: object) -> bool:
    """Return whether a list holds only strings, or a string is not empty and has no control character."""
    if isinstance(value, list):
        return all(isinstance(word, str) for word in value)
    # In a Windows path, TOML reads \t and \n as a tab and a line break.
    return bool(re.fullmatch(r"[^\x00-\x1f]+", str(value)))


def _find_line(key: str, text: str) -> int | None:
    """Return the number of the first line that starts with this key, or None."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip(" \t[\"'").startswith(key):
            return number
    return None


def _bad_settings(file: Path, line: int | None, found: str, hint: str) -> Refusal:
    """Return the Refusal for a mistake in `studio.toml`."""
    return Refusal(Finding(rule="bad-settings", file=str(file), line=line, found=found, hint=hint))
