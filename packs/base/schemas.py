"""Checks a value against a JSON Schema, and reports the errors as findings.

Importing jsonschema is slow, so the validation of documents does not use this module.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators

from packs.base.findings import Finding, pointer
from packs.base.hints import choose, guess_intended_name, listed, quoted
from packs.base.jsonc.reader import MAX_FINDINGS

# JSON Schema counts 2.0 as an integer. The code that reads a checked value does not, so this validator does not.
_Validator = validators.extend(  # type: ignore[no-untyped-call]
    Draft202012Validator,
    type_checker=Draft202012Validator.TYPE_CHECKER.redefine("integer", lambda _, value: type(value) is int),
)


def schema_findings(value: Any, schema: Mapping[str, Any], *, rule: str, at: str = "") -> list[Finding]:
    """Return a finding for each way in which `value` breaks the schema, without duplicates.

    `rule` is used for errors that have no rule of their own. `at` is the path of the value in its file.
    """
    errors = _Validator(schema).iter_errors(value)
    findings: list[Finding] = []
    for error in islice(errors, MAX_FINDINGS):
        path = at + pointer(*error.absolute_path)
        findings += _findings_for_error(error, rule, path)
    return list(dict.fromkeys(findings))


def _findings_for_error(error: ValidationError, rule: str, path: str) -> Iterator[Finding]:
    """Translate one of jsonschema's errors into findings with hints."""
    value: Any = error.instance
    expected: Any = error.validator_value
    schema: Any = error.schema
    properties = schema.get("properties", {})
    found = quoted(value)

    match error.validator:
        case "additionalProperties":
            yield from _find_unknown_keys(value, properties, path)
        case "required":
            yield from _find_missing_keys(value, expected, properties, path)
        case "enum":
            hint = choose(str(value), expected)
            yield Finding(rule="unknown-value", path=path, found=found, allowed=listed(expected), hint=hint)
        case "type":
            if isinstance(expected, str):
                expected = [expected]
            allowed = " or ".join(expected)
            hint = f"Write a JSON {allowed}."
            yield Finding(rule="wrong-type", path=path, found=found, allowed=allowed, hint=hint)
        case "const":
            yield Finding(rule=rule, path=path, found=found, hint=f"Write {quoted(expected)}.")
        case _:
            allowed = f"{error.validator}: {expected}"
            yield Finding(rule=rule, path=path, found=found, allowed=allowed, hint=f"Make it fit {allowed}.")


def _find_unknown_keys(
    value: Mapping[str, Any], properties: Mapping[str, Any], path: str
) -> Iterator[Finding]:
    """Report each key of an object that its schema does not list."""
    unused_keys = properties.keys() - value.keys()
    for key in value:
        if key in properties:
            continue
        hint = "Delete it."
        guess = guess_intended_name(key, unused_keys)
        if guess:
            hint = f'Rename it to "{guess}".'
        yield Finding(
            rule="unknown-key",
            path=path + pointer(key),
            found=f"Unknown key {quoted(key)}",
            allowed=listed(properties),
            hint=hint,
        )


def _find_missing_keys(
    value: Mapping[str, Any], required: Sequence[str], properties: Mapping[str, Any], path: str
) -> Iterator[Finding]:
    """Report each required key that an object lacks. A misspelt key is left to be reported as unknown."""
    misspelt = set()
    for key in value:
        if properties and key not in properties:
            misspelt.add(guess_intended_name(key, required))

    for key in required:
        if key not in value and key not in misspelt:
            found = f'"{key}" is missing'
            yield Finding(rule="missing-key", path=path + pointer(key), found=found, hint="Add it.")
