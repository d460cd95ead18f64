from datetime import UTC, datetime, timedelta

from dashboard.chart import HEIGHT, WIDTH, build_chart
from registry.releases.load_reports import Counts
from tests.dashboard.scenes import report
from tests.registry.releases.helpers import add_uptime

START = datetime(2030, 1, 1, tzinfo=UTC)


def test_it_shows_the_share_and_the_time_to_the_next_stage(rolling, page_of):
    add_uptime(hours=3, minutes=29, seconds=45)
    text = page_of(rolling).text
    assert "10% of phones" in text
    assert "Widens to everyone in 20 h 30 min" in text


def test_silence_is_no_evidence(rolling, page_of):
    page = page_of(rolling)
    assert "No evidence" in page.text and "Healthy" not in page.text


def test_reports_are_counted_and_drawn(rolling, page_of):
    report(rolling, (900, 1), (600, 0))
    page = page_of(rolling)
    assert "Healthy 1,500 loaded 1 failed" in page.text
    assert "900 loaded, 1 failed" in page.text


def test_a_long_rollout_fits_the_chart_and_loses_no_report():
    drawn = build_chart([(START + timedelta(hours=hour), Counts(hour, 1)) for hour in range(0, 2000, 3)])
    assert sum(bar.counts.failures for bar in drawn.bars) == 667
    assert all(bar.x + drawn.bar_width <= WIDTH and bar.loads_y >= 0 for bar in drawn.bars)


def test_one_failure_among_many_loads_can_be_seen():
    [bar] = build_chart([(START, Counts(1_000_000, 1))]).bars
    assert bar.failures_height >= HEIGHT / 100
