"""What every view of the API shares: who is asking, reading a bounded body, and paging."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar, cast

from django.db.models import Model, QuerySet
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.response import Response
from rest_framework.views import APIView

from packs.base.findings import Finding, Refusal
from registry.api.shapes import Errors
from registry.errors import TooLarge
from registry.models import Token
from registry.policy import Principal

MAX_JSON_BYTES = 300_000

Row = TypeVar("Row", bound=Model)
Shape = type[serializers.Serializer[Any]]
Method = TypeVar("Method", bound=Callable[..., Any])


class _AlwaysJson(DefaultContentNegotiation):
    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class View(APIView):
    content_negotiation_class = _AlwaysJson

    @property
    def token(self) -> Token:
        return cast(Token, self.request.auth)

    @property
    def principal(self) -> Principal:
        return Principal.of_token(self.token)

    def body(self, most: int) -> bytes:
        """Reading stops one byte past the cap, whatever length the request claims."""
        stream = self.request.stream
        data: bytes = stream.read(most + 1) if stream else b""
        if len(data) > most:
            hint = "Send less: make the file smaller, or split the request."
            raise TooLarge(
                Finding(
                    rule="too-large", found="The request is too large", allowed=f"{most:,} bytes", hint=hint
                )
            )
        return data

    def sent(self, shape: Shape) -> dict[str, Any]:
        try:
            value = json.loads(self.body(MAX_JSON_BYTES))
        except (ValueError, RecursionError) as error:
            hint = "Send one JSON object, in UTF-8, with a Content-Length."
            raise Refusal(
                Finding(rule="bad-request", found=f"The body is not JSON: {error}", hint=hint)
            ) from None
        return _valid(shape, value)

    def asked(self, shape: Shape) -> dict[str, Any]:
        return _valid(shape, self.request.query_params)

    def page(
        self,
        rows: QuerySet[Row],
        shape: Shape,
        *,
        by: str = "-id",
        prepare: Callable[[list[Row]], Sequence[Any]] = list,
    ) -> Response:
        """A page begins after a row, not at a count, so rows that arrive meanwhile cause no repeat or gap."""
        field = by.removeprefix("-")
        asked = self.asked(Paging if field == "name" else NumberedPaging)
        if "after" in asked:
            rows = rows.filter(**{f"{field}__{'gt' if by == field else 'lt'}": asked["after"]})
        found = list(rows.order_by(by)[: asked["limit"] + 1])
        shown = found[: asked["limit"]]
        last = str(getattr(shown[-1], field)) if len(found) > len(shown) else None
        return Response({"results": shape(prepare(shown), many=True).data, "next": last})


class Paging(serializers.Serializer[Any]):
    after = serializers.CharField(required=False, max_length=80, help_text="`next` of the page before.")
    limit = serializers.IntegerField(default=100, min_value=1, max_value=500)


class NumberedPaging(Paging):
    after = serializers.IntegerField(  # type: ignore[assignment]
        required=False, min_value=0, max_value=2**31 - 1, help_text="`next` of the page before."
    )


@cache
def page_of(shape: Shape) -> serializers.Serializer[Any]:
    fields = {"results": shape(many=True), "next": serializers.CharField(allow_null=True)}
    return inline_serializer(f"{shape.__name__}Page", fields)


def route(
    name: str, answer: Any, *, status: int = 200, takes: Any = None, query: Shape | None = None
) -> Callable[[Method], Method]:
    """Describes a method for the OpenAPI schema."""
    responses: dict[Any, Any] = {status: answer, "4XX": Errors, "5XX": Errors}
    return extend_schema(
        operation_id=name, request=takes, parameters=[query] if query else None, responses=responses
    )


def _valid(shape: Shape, value: Any) -> dict[str, Any]:
    form = shape(data=value if value is not None else [])
    form.is_valid(raise_exception=True)
    return dict(form.validated_data)
