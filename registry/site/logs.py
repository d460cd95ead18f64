"""Production's log: one JSON object a line, with no secret in it even where a library's message has one."""

import json
import logging
import os
import re
from datetime import UTC, datetime

_SECRET_VARIABLE = re.compile(r"(PACKHOUSE|AWS)_\w*(SECRET|TOKEN|WEBHOOK_URL)\w*")
_SECRET_SHAPES = (r"ph_[\w-]{20,}", r"(?<=:)[^\s:/@]+(?=@[\w\[])")  # A token; the password in a URL.


class JsonLines(logging.Formatter):
    def __init__(self) -> None:
        super().__init__()
        values = [value for name, value in os.environ.items() if value and _SECRET_VARIABLE.fullmatch(name)]
        longest_first = sorted(values, key=len, reverse=True)
        self._secrets = re.compile("|".join([*map(re.escape, longest_first), *_SECRET_SHAPES]))

    def format(self, record: logging.LogRecord) -> str:
        line = {"logger": record.name, "message": record.getMessage(), **getattr(record, "fields", {})}
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        for key, value in line.items():
            if isinstance(value, str):
                line[key] = self._secrets.sub("[hidden]", value)
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        return json.dumps({"time": time, "level": record.levelname.lower(), **line})
