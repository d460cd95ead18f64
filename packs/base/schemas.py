"""JSON Schema's verdict on a value, as findings. Importing jsonschema is slow, so documents never come here."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators

from packs.base.findings import Finding, pointer
from packs.base.hints import choose, listed, meant, quoted
from packs.base.jsonc.reader import MAX_FINDINGS

# JSON Schema counts 2.0 as an integer, and the code that reads a checked value does not.
_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int),
)


def schema_findings(value: Any, schema: Mapping[str, Any], *, rule: str, at: str = "") -> list[Finding]:
    """`at` is the path of the value in its file."""
    errors = islice(_Validator(schema).iter_errors(value), MAX_FINDINGS)
    return list(dict.fromkeys(finding for error in errors for finding in _explain(error, rule, at)))


def _explain(error: ValidationError, rule: str, at: str) -> Iterator[Finding]:
    path = at + pointer(*error.absolute_path)
    value: Any = error.instance
    wanted: Any = error.validator_value
    schema: Any = error.schema
    known = schema.get("properties", {})
    match error.validator:
        case "additionalProperties":
            for key in (key for key in value if key not in known):
                guess = meant(key, known.keys() - value.keys())
                hint = f'Rename it to "{guess}".' if guess else "Delete it."
                found = f"Unknown key {quoted(key)}"
                yield Finding(
                    rule="unknown-key",
                    path=path + pointer(key),
                    found=found,
                    allowed=listed(known),
                    hint=hint,
                )
        case "required":
            misspelt = {meant(key, wanted) for key in value if known and key not in known}
            for key in (key for key in wanted if key not in value and key not in misspelt):
                yield Finding(
                    rule="missing-key", path=path + pointer(key), found=f'"{key}" is missing', hint="Add it."
                )
        case "enum":
            hint = choose(str(value), wanted)
            yield Finding(
                rule="unknown-value", path=path, found=quoted(value), allowed=listed(wanted), hint=hint
            )
        case "type":
            allowed = wanted if isinstance(wanted, str) else " or ".join(wanted)
            hint = f"Write a JSON {allowed}."
            yield Finding(rule="wrong-type", path=path, found=quoted(value), allowed=allowed, hint=hint)
        case "const":
            yield Finding(rule=rule, path=path, found=quoted(value), hint=f"Write {quoted(wanted)}.")
        case _:
            allowed = f"{error.validator}: {wanted}"
            yield Finding(
                rule=rule, path=path, found=quoted(value), allowed=allowed, hint=f"Make it fit {allowed}."
            )
