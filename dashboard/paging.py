"""Long lists, a page at a time."""

from typing import TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest

M = TypeVar("M", bound=Model)


def page_of(request: HttpRequest, rows: QuerySet[M], size: int = 48) -> "Page[M]":
    """A number that is no page's gives the nearest page."""
    return Paginator(rows, size).get_page(request.GET.get("page"))
