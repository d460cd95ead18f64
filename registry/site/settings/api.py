"""The API that `studio` and phones' load reports use."""

from typing import Any

REST_FRAMEWORK: dict[str, Any] = {}
