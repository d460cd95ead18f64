"""Holds what the compiler knows while it works through one document, and the findings so far."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from packs.base.findings import Finding, Refusal, pointer
from packs.base.hints import choose, guess_intended_name, listed, quoted
from packs.base.jsonc import error_recovery
from packs.base.jsonc.reader import MAX_FINDINGS
from packs.base.jsonc.source import BROKEN
from packs.engine.kinds import Kind
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec, Param


class DeclaredBlock(NamedTuple):
    """A block or node before its parameters are compiled. `id` and `spec` are None where they were wrong."""

    id: str | None
    spec: BlockSpec | None
    given: Mapping[str, Any]
    path: str


class AssetUse(NamedTuple):
    """One place where a parameter names an asset."""

    name: str
    param: Param
    path: str


class SharedValues:
    """The values that a document's shared blocks offer to `{"use": NAME}`."""

    def __init__(self) -> None:
        # Keyed by the type of parameter that can take the value, and then by the value's name.
        self.by_type: dict[str, dict[str, Any]] = {"list": {}, "colour": {}, "text": {}}
        # Where the shared blocks are in the source.
        self.block_paths: set[str] = set()
        # Blocks that have a mistake. It is reported when the compiler comes to that block.
        self.broken_ids: set[str] = set()
        self.points_copied = 0


class Scope:
    """The state of one compilation, with methods that check raw JSON values and report mistakes.

    Every method that reports a mistake returns BROKEN. The caller passes that on in place of the value, so
    that one mistake is reported once.
    """

    def __init__(self, profile: Profile, findings: Iterable[Finding] = ()) -> None:
        self.profile = profile
        self.findings = list(findings)
        # Each of these is None while a mistake leaves it unknown. Nothing is then checked against it.
        self.kind: Kind | None = None
        self.assets: Collection[str] | None = None
        self.deps: Collection[str] | None = None
        # Blocks and nodes by id. A spec is None when the type is unknown.
        self.specs: dict[str, BlockSpec | None] = {}
        self.every_id_is_known = False
        self.blocks: Sequence[DeclaredBlock] = ()
        # None until a parameter has a `use`. `collect_shared_values` is then called, once.
        self.shared_values: SharedValues | None = None
        self.collect_shared_values: Callable[[Scope], SharedValues] = lambda scope: SharedValues()
        self.asset_uses: list[AssetUse] = []
        self.formula_paths: list[str] = []
        # For each misspelt key: from its path with the right spelling to its path in the source.
        self._misspelt_paths: dict[str, str] = {}

    def add(self, finding: Finding) -> Any:
        """Record a finding and return BROKEN. Raise Refusal when there are too many findings to go on."""
        if len(self.findings) >= MAX_FINDINGS:
            too_many = error_recovery.too_many_findings(MAX_FINDINGS)
            raise Refusal(*self.findings, replace(too_many, path=finding.path))
        self.findings.append(replace(finding, path=self._path_as_written(finding.path or "")))
        return BROKEN

    def report(self, path: str, rule: str, found: str, hint: str, allowed: str | None = None) -> Any:
        """Record a mistake at `path` and return BROKEN."""
        return self.add(Finding(rule=rule, path=path, found=found, hint=hint, allowed=allowed))

    def report_refusal(self, path: str, refusal: Refusal) -> Any:
        """Record each finding of a refusal, at `path` unless it has a path of its own."""
        for finding in refusal.findings:
            self.add(replace(finding, path=finding.path or path))
        return BROKEN

    def report_wrong_type(self, path: str, raw: Any, allowed: str, example: str = "") -> Any:
        """Report that `raw` is not what `allowed` describes, unless it was reported already."""
        if raw is BROKEN:
            return BROKEN
        hint = f"Write {allowed}."
        if example:
            hint = f"Write {allowed}, such as {example}."
        return self.report(path, "wrong-type", quoted(raw), hint, allowed)

    def check_choice(self, raw: Any, path: str, names: Collection[str]) -> Any:
        """Return `raw` if it is one of `names`. Otherwise report it and return BROKEN."""
        if not isinstance(raw, str):
            return self.report_wrong_type(path, raw, f"one of {listed(map(quoted, names))}")
        if raw not in names:
            return self.report(path, "unknown-value", quoted(raw), choose(raw, names), listed(names))
        return raw

    def check_list(self, raw: Any, path: str, example: str) -> list[Any]:
        """Return `raw` if it is a list. Otherwise report it and return an empty list."""
        if isinstance(raw, list):
            return raw
        self.report_wrong_type(path, raw, "a list", example)
        return []

    def check_keys(self, raw: Mapping[str, Any], path: str, known: Collection[str]) -> Mapping[str, Any]:
        """Report an object's unknown keys, and return the object without them.

        A misspelt key is put back under its right name, so that it is not also reported as missing.
        """
        unknown_keys = [key for key in raw if key not in known]
        if not unknown_keys:
            return raw
        kept = {key: value for key, value in raw.items() if key in known}
        for key in unknown_keys:
            unused_keys = [name for name in known if name not in kept]
            guess = guess_intended_name(key, unused_keys)
            if guess:
                hint = f'Rename it to "{guess}".'
            else:
                hint = f"Rename it or delete it. The keys here are: {listed(known)}."
            self.report(path + pointer(key), "unknown-key", f"Unknown key {quoted(key)}", hint, listed(known))
            if guess:
                kept[guess] = _value_of_misspelt_key(key, guess, raw[key])
                self._misspelt_paths[path + pointer(guess)] = self._path_as_written(path) + pointer(key)
        return kept

    def check_object(
        self, raw: Any, path: str, required: Mapping[str, str], optional: Iterable[str] = ()
    ) -> Any:
        """Check an object that has fixed keys. Return its known keys, or BROKEN if it is not an object.

        `required` maps each required key to an example of its value. A missing key gets the value BROKEN.
        """
        if not isinstance(raw, dict):
            members = ", ".join(f'"{key}": {value}' for key, value in required.items())
            return self.report_wrong_type(path, raw, "an object", "{" + members + "}")
        kept = dict(self.check_keys(raw, path, (*required, *optional)))
        for key, example in required.items():
            if key not in kept:
                hint = f'Add "{key}": {example}.'
                kept[key] = self.report(path + pointer(key), "missing-key", f'"{key}" is missing', hint)
        return kept

    def _path_as_written(self, path: str) -> str:
        """Return `path` with the author's misspellings put back, so that it points into the source."""
        for corrected in reversed(self._misspelt_paths):
            if path == corrected or path.startswith(corrected + "/"):
                return self._misspelt_paths[corrected] + path.removeprefix(corrected)
        return path


def _value_of_misspelt_key(key: str, guess: str, value: Any) -> Any:
    """Return the value if the guess is sure enough to make it worth checking, and otherwise BROKEN."""
    has_same_letters = sorted(guess.lower()) == sorted(key.lower())
    if has_same_letters or isinstance(value, list | dict):
        return value
    return BROKEN
