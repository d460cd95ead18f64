"""Splitting a long list into pages."""

from typing import TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest

M = TypeVar("M", bound=Model)

_SIDE_PAGE_SIZE = 20


def requested_page(request: HttpRequest, rows: QuerySet[M], size: int = 48) -> "Page[M]":
    """Return the page of rows that `?page=` asks for. A number that is no page's gives the first or last page."""
    return Paginator(rows, size).get_page(request.GET.get("page"))


def side_page(request: HttpRequest, rows: QuerySet[M], parameter: str) -> "Page[M]":
    """Return a page of a list that shares its address with other lists, and so has a query parameter of its own."""
    return Paginator(rows, _SIDE_PAGE_SIZE).get_page(request.GET.get(parameter))
