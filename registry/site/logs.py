"""Production's log: one JSON object on each line. Secrets are hidden, even in a library's messages."""

import os
import re
from typing import Any

from pythonjsonlogger.json import JsonFormatter

_SECRET_VARIABLE_NAME = re.compile(r"(PACKHOUSE|AWS)_\w*(SECRET|TOKEN|WEBHOOK_URL)\w*")
_TOKEN_PATTERN = r"ph_[\w-]{20,}"
_URL_PASSWORD_PATTERN = r"(?<=:)[^\s:/@]+(?=@[\w\[])"


class JsonLines(JsonFormatter):
    """Writes `time`, `level`, `logger` and `message`, then the record's `fields`, then any `traceback`."""

    def __init__(self) -> None:
        super().__init__("%(levelname)s %(name)s %(message)s", timestamp=True)
        self._secrets = _compile_secrets_pattern()

    def process_log_record(self, log_data: dict[str, Any]) -> dict[str, Any]:
        """Return the keys to write, with their secrets hidden.

        A record's other extras are left out. Django adds the whole request, whose query may hold a secret.
        """
        content = {"logger": log_data["name"], "message": log_data["message"]}
        content.update(log_data.get("fields", {}))
        if "exc_info" in log_data:
            content["traceback"] = log_data["exc_info"]

        line = {
            "time": log_data["timestamp"].isoformat(timespec="milliseconds"),
            "level": log_data["levelname"].lower(),
        }
        for key, value in content.items():
            if isinstance(value, str):
                value = self._secrets.sub("[hidden]", value)
            line[key] = value
        return line


def _compile_secrets_pattern() -> re.Pattern[str]:
    """Return a pattern that matches each secret in the environment, any token, and any password in a URL."""
    secrets = []
    for name, value in os.environ.items():
        if value and _SECRET_VARIABLE_NAME.fullmatch(name):
            secrets.append(value)
    # The longest comes first, so that a secret which starts with another secret is hidden whole.
    secrets.sort(key=len, reverse=True)
    patterns = [re.escape(secret) for secret in secrets]
    patterns += [_TOKEN_PATTERN, _URL_PASSWORD_PATTERN]
    return re.compile("|".join(patterns))
