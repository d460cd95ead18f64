"""What the compiler knows while it works through one document, and the findings so far."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from packs.base.findings import Finding, Refusal, pointer
from packs.base.hints import choose, listed, meant, quoted
from packs.base.jsonc import error_recovery
from packs.base.jsonc.reader import MAX_FINDINGS
from packs.base.jsonc.source import BROKEN
from packs.engine.kinds import Kind
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec, Param

if TYPE_CHECKING:
    from packs.documents.compiler.shared_values import Library


class Declared(NamedTuple):
    """A block before its parameters are compiled. `id` and `spec` are None where they were wrong."""

    id: str | None
    spec: BlockSpec | None
    given: Mapping[str, Any]
    path: str


class AssetUse(NamedTuple):
    name: str
    param: Param
    path: str


class Scope:
    """Every method that reports returns BROKEN, which a caller passes on as the value."""

    def __init__(self, profile: Profile, findings: Iterable[Finding] = ()) -> None:
        self.profile = profile
        self.findings = list(findings)
        # Each is None while its own mistake leaves it unknown, and nothing is then checked against it.
        self.kind: Kind | None = None
        self.assets: Collection[str] | None = None
        self.deps: Collection[str] | None = None
        # Blocks and nodes by id. A spec is None when the type is unknown.
        self.specs: dict[str, BlockSpec | None] = {}
        self.every_id_is_known = False
        self.blocks: Sequence[Declared] = ()
        # The values that shared blocks offer, once some parameter has used one.
        self.library: Library | None = None
        self.asset_uses: list[AssetUse] = []
        self.formulas: list[str] = []
        self._misspelt: dict[str, str] = {}

    def add(self, finding: Finding) -> Any:
        if len(self.findings) >= MAX_FINDINGS:
            raise Refusal(
                *self.findings, replace(error_recovery.too_many_findings(MAX_FINDINGS), path=finding.path)
            )
        self.findings.append(replace(finding, path=self._as_written(finding.path or "")))
        return BROKEN

    def report(self, path: str, rule: str, found: str, hint: str, allowed: str | None = None) -> Any:
        return self.add(Finding(rule=rule, path=path, found=found, hint=hint, allowed=allowed))

    def refused(self, path: str, refusal: Refusal) -> Any:
        for finding in refusal.findings:
            self.add(replace(finding, path=finding.path or path))
        return BROKEN

    def wrong_type(self, path: str, raw: Any, allowed: str, example: str = "") -> Any:
        if raw is BROKEN:
            return BROKEN
        hint = f"Write {allowed}" + (f", such as {example}." if example else ".")
        return self.report(path, "wrong-type", quoted(raw), hint, allowed)

    def one_of(self, raw: Any, path: str, names: Collection[str]) -> Any:
        if not isinstance(raw, str):
            return self.wrong_type(path, raw, f"one of {listed(map(quoted, names))}")
        if raw not in names:
            return self.report(path, "unknown-value", quoted(raw), choose(raw, names), listed(names))
        return raw

    def items(self, raw: Any, path: str, example: str) -> list[Any]:
        if isinstance(raw, list):
            return raw
        self.wrong_type(path, raw, "a list", example)
        return []

    def known_keys(self, raw: Mapping[str, Any], path: str, known: Collection[str]) -> Mapping[str, Any]:
        """An object without its unknown keys. A misspelt key stands for the right one, so it is not missed."""
        if all(key in known for key in raw):
            return raw
        kept = {key: value for key, value in raw.items() if key in known}
        for key in (key for key in raw if key not in known):
            guess = meant(key, (name for name in known if name not in kept))
            unsure = f"Rename it or delete it. The keys here are: {listed(known)}."
            hint = f'Rename it to "{guess}".' if guess else unsure
            self.report(path + pointer(key), "unknown-key", f"Unknown key {quoted(key)}", hint, listed(known))
            if guess:
                # Only a sure guess makes the value worth checking.
                sure = sorted(guess.lower()) == sorted(key.lower()) or isinstance(raw[key], list | dict)
                kept[guess] = raw[key] if sure else BROKEN
                self._misspelt[path + pointer(guess)] = self._as_written(path) + pointer(key)
        return kept

    def object(self, raw: Any, path: str, required: Mapping[str, str], optional: Iterable[str] = ()) -> Any:
        """An object of fixed keys, or BROKEN. `required` holds an example of each key's value."""
        if not isinstance(raw, dict):
            example = ", ".join(f'"{key}": {value}' for key, value in required.items())
            return self.wrong_type(path, raw, "an object", f"{{{example}}}")
        kept = dict(self.known_keys(raw, path, (*required, *optional)))
        for key, example in required.items():
            if key not in kept:
                kept[key] = self.report(
                    path + pointer(key), "missing-key", f'"{key}" is missing', f'Add "{key}": {example}.'
                )
        return kept

    def _as_written(self, path: str) -> str:
        for right in reversed(self._misspelt):
            if path == right or path.startswith(right + "/"):
                return self._misspelt[right] + path.removeprefix(right)
        return path
