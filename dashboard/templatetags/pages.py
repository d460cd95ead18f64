from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.text import camel_case_to_spaces

from dashboard import formatting
from dashboard.withdrawal_preview import consequences
from packs.base.findings import Finding, Problem
from packs.gate.report import Row
from registry.access.people import roles_in_words
from registry.models import Revision
from registry.releases.plans import percent

register = template.Library()
register.filter("size", formatting.size)
register.filter("percent", percent)
register.filter("reach", formatting.reach)
register.filter("plan", formatting.plan)
register.filter("consequences", consequences)
register.filter("span", formatting.span)
register.filter("roles", roles_in_words)


@register.filter
def exactly(moment: datetime) -> str:
    moment = moment.astimezone(UTC)
    return f"{moment.day} {moment:%b %Y, %H:%M} UTC"


@register.filter
def when(moment: datetime | None) -> str:
    """Relative to now, which needs no time zone. The exact time shows on hovering."""
    if moment is None:
        return ""
    words = formatting.relative(moment - timezone.now())
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), exactly(moment), words)


@register.simple_tag(takes_context=True)
def tab(context: template.Context, text: str, route: str, *also_under: str) -> str:
    """A link that is marked while the visitor is on its page, or under one of these paths."""
    request: HttpRequest = context["request"]
    href = reverse(f"dashboard:{route}")
    here = request.path == href or (href != "/" and request.path.startswith((href, *also_under)))
    return format_html('<a href="{}" aria-current="{}">{}</a>', href, "page" if here else "false", text)


@register.filter
def weight(revision: Revision) -> str:
    return formatting.size(formatting.most_bytes([revision]))


@register.filter
def as_words(name: str) -> str:
    """A kebab-case or camelCase name, as the start of a sentence."""
    return camel_case_to_spaces(name).replace("-", " ").replace("_", " ").capitalize()


@register.simple_tag
def columns(rows: Sequence[Row]) -> list[str]:
    """A stored report has its keys sorted. What names a row is text, and belongs at its start."""
    return sorted(rows[0], key=lambda name: not (isinstance(rows[0][name], str) and rows[0][name]))


@register.filter
def cells(row: Row, names: Iterable[str]) -> list[str | int]:
    """A row of a gate check's table, in the order of these columns."""
    values = (row.get(name, "") for name in names)
    return [("yes" if value else "no") if isinstance(value, bool) else value for value in values]


@register.filter
def sentence(problem: Finding | Problem) -> str:
    """With a capital, unless it starts with the name of an item."""
    text = str(problem)
    return text if "/" in text.partition(" ")[0] else text[:1].upper() + text[1:]
