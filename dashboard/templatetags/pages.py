"""The filters and tags that format values, tables and navigation links."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django import template
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.text import camel_case_to_spaces, capfirst

from dashboard import formatting
from dashboard.time_zones import format_local_time, format_moment, format_utc_time
from dashboard.withdrawal_preview import list_consequences
from packs.base.findings import Finding, Problem
from packs.gate.report import Row
from registry.access.people import roles_in_words
from registry.models import PackPatch, Revision
from registry.releases.plans import format_share

_REPLAY_COLUMNS = ("from", "to", "at", "commands")

register = template.Library()
register.filter("size", formatting.format_size)
register.filter("percent", format_share)
register.filter("reach", formatting.format_reach)
register.filter("plan", formatting.format_plan)
register.filter("consequences", list_consequences)
register.filter("duration", formatting.format_duration)
register.filter("ticks_as_seconds", formatting.ticks_as_seconds)
register.filter("roles", roles_in_words)
register.filter("exact_time", format_moment)
register.filter("utc_time", format_utc_time)
register.filter("local_time", format_local_time)


@register.filter
def when(moment: datetime | None) -> str:
    """Show a moment relative to now, which needs no time zone. Its tooltip has the exact time."""
    if moment is None:
        return ""
    text = formatting.format_relative_time(moment - timezone.now())
    return format_html(
        '<time datetime="{}" title="{}">{}</time>', moment.isoformat(), format_moment(moment), text
    )


@register.simple_tag(takes_context=True)
def tab(context: template.Context, text: str, route: str, *other_paths: str) -> str:
    """Return a navigation link. It is marked as current on its page, below it, and below `other_paths`."""
    request: HttpRequest = context["request"]
    href = reverse(f"dashboard:{route}")
    if href == "/":
        is_current = request.path == href
    else:
        is_current = request.path.startswith((href, *other_paths))
    aria_current = "page" if is_current else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', href, aria_current, text)


@register.simple_tag(takes_context=True)
def page_link(context: template.Context, number: int, parameter: str) -> str:
    """Return the link to another page of a list. A side list has a `parameter`, which is also its element's id."""
    query = context["request"].GET.copy()
    query[parameter or "page"] = str(number)
    if parameter:
        return f"?{query.urlencode()}#{parameter}"
    return f"?{query.urlencode()}"


@register.filter
def download_size(revision: Revision) -> str:
    """Return the pack's size in words, on the platform where it is largest."""
    return formatting.format_size(formatting.largest_download([revision]))


@register.filter
def patch_size_from(revision: Revision, base: Revision) -> str:
    """Return in words the largest download of a phone that patches `base` to the pack, or "" if there is no patch."""
    patches = PackPatch.objects.filter(base=base, result=revision, ready=True, base__kill=None)
    size_by_platform = dict(patches.values_list("platform", "download_bytes"))
    if not size_by_platform:
        return ""
    # A platform with no patch of its own downloads the whole pack.
    return formatting.format_size(max((revision.platform_bytes | size_by_platform).values()))


@register.filter
def as_words(name: str) -> str:
    """Turn a kebab-case, snake_case or camelCase name into words that start with a capital."""
    return camel_case_to_spaces(name).replace("-", " ").replace("_", " ").capitalize()


@register.simple_tag
def columns(rows: Sequence[Row]) -> list[str]:
    """Return the column names of a gate check's table, with the text columns first.

    A stored report has its keys in alphabetical order, but the text that names a row belongs at its start.
    A replay is named by its spawns and its start, and its script comes last.
    """
    if rows[0].keys() >= set(_REPLAY_COLUMNS):
        extra_columns = [name for name in rows[0] if name not in _REPLAY_COLUMNS]
        return [*_REPLAY_COLUMNS[:-1], *extra_columns, _REPLAY_COLUMNS[-1]]
    text_columns = []
    other_columns = []
    for name, value in rows[0].items():
        if isinstance(value, str) and value:
            text_columns.append(name)
        else:
            other_columns.append(name)
    return text_columns + other_columns


@register.filter
def cells(row: Row, column_names: Iterable[str]) -> list[tuple[str, str | int]]:
    """Return each of these columns' names with its value in one row of a gate check's table."""
    values: list[tuple[str, str | int]] = []
    for name in column_names:
        value = row.get(name, "")
        if isinstance(value, bool):
            value = "yes" if value else "no"
        values.append((name, value))
    return values


@register.filter
def sentence(problem: Finding | Problem) -> str:
    """Return the problem's text with a capital first letter, unless it starts with an item's name."""
    text = str(problem)
    first_word, _, _ = text.partition(" ")
    if "/" in first_word:
        return text
    return capfirst(text)
