"""Metrics, as a page or as Prometheus text."""

from collections.abc import Iterator
from datetime import timedelta
from itertools import chain

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from dashboard import formatting
from dashboard.decorators import Visit, page_or_data
from dashboard.prometheus import Gauge, gauges

_CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


class _Gauges(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        for gauge in chain(*gauges().values()):
            family = GaugeMetricFamily(gauge.name, gauge.help, labels=[gauge.label] if gauge.label else [])
            for label, value in gauge.values.items():
                family.add_metric([label], value)
            yield family


def _as_text(request: HttpRequest) -> HttpResponse:
    return HttpResponse(generate_latest(_Gauges()), content_type=_CONTENT_TYPE)


@page_or_data(_as_text)
def metrics(request: Visit) -> HttpResponse:
    groups = {heading: [(gauge, _in_words(gauge)) for gauge in group] for heading, group in gauges().items()}
    return render(request, "dashboard/metrics.html", {"groups": groups})


def _in_words(gauge: Gauge) -> Iterator[tuple[str, str]]:
    for label, value in gauge.values.items():
        if isinstance(value, bool):
            yield label, "Yes" if value else "No"
        elif gauge.name.endswith("_seconds"):
            yield label, ("−" if value < 0 else "") + formatting.span(timedelta(seconds=value))
        else:
            yield label, f"{value:,}"
