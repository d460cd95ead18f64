"""What every API view shares: finding the caller, reading a body of limited size, and paging."""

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
SerializerClass = type[serializers.Serializer[Any]]
Method = TypeVar("Method", bound=Callable[..., Any])


class _AlwaysJson(DefaultContentNegotiation):
    """Content negotiation that ignores the Accept header."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        """Return the first renderer, which is the one for JSON, and its media type."""
        return renderers[0], renderers[0].media_type


class View(APIView):
    """The base class of the API's views."""

    content_negotiation_class = _AlwaysJson

    @property
    def token(self) -> Token:
        """Return the token that authenticated the request."""
        return cast(Token, self.request.auth)

    @property
    def principal(self) -> Principal:
        """Return the caller, to be passed to a rule."""
        return Principal.of_token(self.token)

    def read_body(self, max_bytes: int) -> bytes:
        """Return the request's body. Raises `TooLarge` if it has more than `max_bytes`.

        Reading stops one byte past the limit, whatever length the request claims.
        """
        stream = self.request.stream
        environ = self.request.META
        # Django reads nothing of a body with no Content-Length. gunicorn joins its chunks, and marks its end.
        if not environ.get("CONTENT_LENGTH") and environ.get("wsgi.input_terminated"):
            stream = environ["wsgi.input"]
        if not stream:
            return b""
        try:
            data: bytes = stream.read(max_bytes + 1)
        except OSError:
            found = "The request's body broke off, or its chunks are malformed"
            raise Refusal(Finding(rule="bad-request", found=found, hint="Send the request again.")) from None
        if len(data) > max_bytes:
            found = "The request is too large"
            hint = "Send less: make the file smaller, or split the request."
            raise TooLarge(Finding(rule="too-large", found=found, allowed=f"{max_bytes:,} bytes", hint=hint))
        return data

    def read_json(self, serializer: SerializerClass) -> dict[str, Any]:
        """Return the fields of the request's JSON body, validated by the serializer."""
        try:
            value = json.loads(self.read_body(MAX_JSON_BYTES))
        except (ValueError, RecursionError) as error:
            found = f"The body is not JSON: {error}"
            hint = "Send one JSON object, in UTF-8."
            raise Refusal(Finding(rule="bad-request", found=found, hint=hint)) from None
        return _validate(serializer, value)

    def read_query(self, serializer: SerializerClass) -> dict[str, Any]:
        """Return the request's query parameters, validated by the serializer."""
        return _validate(serializer, self.request.query_params)

    def paginate(
        self,
        rows: QuerySet[Row],
        serializer: SerializerClass,
        *,
        order_by: str = "-id",
        prepare: Callable[[list[Row]], Sequence[Any]] = list,
    ) -> Response:
        """Answer with the page of `rows` that the request asks for, and the cursor of the next page.

        `prepare` turns the page's rows into the objects to serialize. A page begins after a given row and not
        at an offset, so rows that arrive between two requests cause no repeat or gap.
        """
        field = order_by.removeprefix("-")
        paging = self.read_query(Paging if field == "name" else NumberedPaging)
        limit = paging["limit"]
        if "after" in paging:
            comparison = "lt" if order_by.startswith("-") else "gt"
            rows = rows.filter(**{f"{field}__{comparison}": paging["after"]})
        # One extra row shows whether there is a next page.
        fetched = list(rows.order_by(order_by)[: limit + 1])
        page = fetched[:limit]
        next_cursor = None
        if len(fetched) > limit:
            next_cursor = str(getattr(page[-1], field))
        results = serializer(prepare(page), many=True).data
        return Response({"results": results, "next": next_cursor})


# The query parameters of a list that is ordered by name.
class Paging(serializers.Serializer[Any]):
    after = serializers.CharField(required=False, max_length=80, help_text="`next` of the page before.")
    limit = serializers.IntegerField(default=100, min_value=1, max_value=500)


# The query parameters of a list that is ordered by id.
class NumberedPaging(Paging):
    after = serializers.IntegerField(  # type: ignore[assignment]
        required=False, min_value=0, max_value=2**31 - 1, help_text="`next` of the page before."
    )


@cache
def page_of(serializer: SerializerClass) -> serializers.Serializer[Any]:
    """Return the serializer that describes one page of these objects in the OpenAPI schema."""
    fields = {"results": serializer(many=True), "next": serializers.CharField(allow_null=True)}
    return inline_serializer(f"{serializer.__name__}Page", fields)


def describe_operation(
    name: str,
    response: Any,
    *,
    status: int = 200,
    media_type: str = "application/json",
    body: Any = None,
    query: SerializerClass | None = None,
) -> Callable[[Method], Method]:
    """Return a decorator that describes a view's method in the OpenAPI schema."""
    responses: dict[Any, Any] = {(status, media_type): response, "4XX": Errors, "5XX": Errors}
    parameters = None
    if query:
        parameters = [query]
    return extend_schema(operation_id=name, request=body, parameters=parameters, responses=responses)


def _validate(serializer: SerializerClass, value: Any) -> dict[str, Any]:
    """Return the fields of `value` as the serializer reads them. Raises `ValidationError` if they are wrong."""
    if value is None:
        # The serializer would take None to mean that no data was given. It refuses a list as not an object.
        value = []
    form = serializer(data=value)
    form.is_valid(raise_exception=True)
    return dict(form.validated_data)
