import re
from pathlib import Path

from dashboard.prometheus import gauges
from tests.drills.content_site import check_content_site
from tests.support.programs import need

ROOT = Path(__file__).parents[2]


def test_the_content_site_holds_through_real_caddy(tmp_path):
    need("caddy")
    check_content_site(tmp_path)


def test_every_variable_that_the_settings_read_is_documented_and_no_other():
    source = "".join(file.read_text() for file in (ROOT / "registry/site/settings").glob("*.py"))
    documented = re.findall(
        r"(?m)^(?:# )?PACKHOUSE_(\w+)=", (ROOT / "deploy/packhouse.env.example").read_text()
    )
    assert set(documented) == set(re.findall(r'env\.\w+\(\s*"(\w+)"', source))


def test_every_alert_is_on_a_metric_that_exists(root):
    alerted = set(re.findall(r"packhouse_\w+", (ROOT / "deploy/alerts.yml").read_text()))
    assert {"packhouse_publisher_lag_seconds", "packhouse_head_expires_in_seconds"} <= alerted
    assert alerted <= {gauge.name for group in gauges().values() for gauge in group}
