"""Words an event for chat services, so that nothing a user wrote becomes a link, a mention or another line."""

import html
import re
from typing import Any

from registry.models import Event

_DISCORD_MARKUP = re.compile(r"[\\*_~`|\[\]<>@]")
# Discord refuses more than 2,000 characters. Escaping may double the length, and the address follows.
_MAX_DISCORD_SENTENCE = 800


def chat_fields(event: Event, url: str) -> dict[str, Any]:
    """Return the keys that chat services read in a webhook call: `text` for Slack, and the rest for Discord."""
    sentence = str(event)
    return {
        # Slack reads &, < and > as markup for links and mentions.
        "text": html.escape(f"{sentence} {url}", quote=False),
        "content": f"{_for_discord(sentence)} {url}",
        "allowed_mentions": {"parse": []},
    }


def _for_discord(sentence: str) -> str:
    """Shorten the sentence if it is too long, and escape its Markdown."""
    if len(sentence) > _MAX_DISCORD_SENTENCE:
        sentence = sentence[:_MAX_DISCORD_SENTENCE] + "…"
    return _DISCORD_MARKUP.sub(r"\\\g<0>", sentence)
