"""The content folder's `studio.toml`. A lone file needs none."""

import re
from dataclasses import dataclass
from pathlib import Path

from packs.base.encoding import decode, split_lines
from packs.base.findings import Finding, Refusal, nearest

FILE_NAME = "studio.toml"
_KEYS = {
    "registry": (str, 'an address, such as "https://packhouse.example.com"'),
    "profile": (str, 'a folder, relative to this file, such as "game/profile"'),
    "runner": (list, 'a command as a list of words, such as ["./run-in-game", "--headless"]'),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    # The content folder: where `studio.toml` is, or without one the folder that the search began in.
    root: Path
    registry: str | None = None
    profile: Path | None = None
    runner: tuple[str, ...] = ()


def find_settings(start: Path) -> Settings:
    """The settings that govern a file or folder: those of the nearest `studio.toml` at or above it."""
    folder = start.resolve() if start.is_dir() else start.absolute().parent.resolve()
    for candidate in (folder, *folder.parents):
        if (candidate / FILE_NAME).is_file():
            return _read(candidate / FILE_NAME)
    return Settings(root=folder)


def _read(file: Path) -> Settings:
    import tomllib

    def refuse(found: str, hint: str, line: int | None) -> Refusal:
        return Refusal(Finding(rule="bad-settings", file=str(file), line=line, found=found, hint=hint))

    try:
        text = _plain_text(file.read_bytes())
        values = tomllib.loads(text)
    except Refusal as refusal:
        cause = refusal.findings[0]
        raise refuse(cause.found or "", cause.hint, cause.line) from None
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        hint = 'Write each setting once, as key = "value", with straight quotes, and with / in paths.'
        raise refuse(str(error), hint, int(place[1]) if place else None) from None
    for key, value in values.items():
        if key not in _KEYS:
            meant = nearest(key, _KEYS)
            hint = f'Rename it to "{meant}".' if meant else f"Use {', '.join(_KEYS)}."
            raise refuse(f"Unknown key {key!r}", hint, _line_of(key, text))
        expected, description = _KEYS[key]
        if not isinstance(value, expected) or not _is_usable(value):
            raise refuse(f"{key} = {value!r}", f"Set {key} to {description}.", _line_of(key, text))
    return Settings(
        root=file.parent,
        registry=values.get("registry"),
        profile=file.parent / values["profile"].replace("\\", "/") if "profile" in values else None,
        runner=tuple(values.get("runner", ())),
    )


def _is_usable(value: object) -> bool:
    if isinstance(value, list):
        return all(isinstance(word, str) for word in value)
    # In a Windows path, TOML reads \t and \n as a tab and a line break.
    return bool(re.fullmatch(r"[^\x00-\x1f]+", str(value)))


def _line_of(key: str, text: str) -> int | None:
    lines = enumerate(text.split("\n"), 1)
    return next((number for number, line in lines if line.lstrip(" \t[\"'").startswith(key)), None)


def _plain_text(data: bytes) -> str:
    """With what editors and web pages put in, and TOML forbids, taken out: CR line ends and no-break spaces."""
    text = "\n".join(split_lines(decode(data)[0]))
    return re.sub(r"""("(?:[^"\\\n]|\\.)*"|'[^'\n]*')|\u00a0""", lambda match: match[1] or " ", text)
