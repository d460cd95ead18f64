"""The profile that the manual shows for a game that has only tables."""

import json
import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs/data.md"


def card_game(*more_columns):
    profile = json.loads(re.findall(r"```json\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)[1])
    columns = profile["blocks"][0]["params"][0]["of"]["fields"]
    columns += [{"help": "Ours."} | column for column in more_columns]
    return profile
