"""The metrics, as a page or as Prometheus text."""

from collections.abc import Iterator
from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from dashboard import formatting
from dashboard.decorators import SignedInRequest, page_or_data
from dashboard.prometheus import Gauge, gauges

_PROMETHEUS_CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


class _GaugeCollector(Collector):
    """Gives the registry's gauges to the Prometheus client library."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        for group in gauges().values():
            for gauge in group:
                yield _to_metric_family(gauge)


def _to_metric_family(gauge: Gauge) -> GaugeMetricFamily:
    """Convert a gauge to the Prometheus client library's type."""
    label_names = []
    if gauge.label:
        label_names.append(gauge.label)
    family = GaugeMetricFamily(gauge.name, gauge.help, labels=label_names)
    for label_value, value in gauge.values.items():
        family.add_metric([label_value], value)
    return family


def _metrics_as_text(request: HttpRequest) -> HttpResponse:
    """Answer a program with the metrics in Prometheus's text format."""
    return HttpResponse(generate_latest(_GaugeCollector()), content_type=_PROMETHEUS_CONTENT_TYPE)


@page_or_data(_metrics_as_text)
def metrics_page(request: SignedInRequest) -> HttpResponse:
    """Show the metrics with their values in words."""
    groups = {}
    for heading, group in gauges().items():
        groups[heading] = [(gauge, _format_values(gauge)) for gauge in group]
    return render(request, "dashboard/metrics.html", {"groups": groups})


def _format_values(gauge: Gauge) -> list[tuple[str, str]]:
    """Return each label value of the gauge, with its number as "Yes" or "No", a duration or a count."""
    rows = []
    for label_value, value in gauge.values.items():
        if isinstance(value, bool):
            text = "Yes" if value else "No"
        elif gauge.name.endswith("_seconds"):
            text = formatting.format_duration(timedelta(seconds=value))
            if value < 0:
                text = "\N{MINUS SIGN}" + text
        else:
            text = f"{value:,}"
        rows.append((label_value, text))
    return rows
