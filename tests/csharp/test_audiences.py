"""Both phones make the same of random audiences, sound and malformed, and of what real apps might tell them."""

from random import Random

from packs.phone import Device, Phone
from tests.csharp.phone import CSharpPhone
from tests.packs.phone.conftest import publisher, server  # noqa: F401
from tests.packs.phone.world import QUICK

ODD_VALUES = [None, True, 1.5, -1, "DE", [], {}, [None], [[2]], [-1], [2**53], [2, "3"]]
VERSIONS = [
    None,
    "",
    "2",
    "2.3",
    "V2.3.0",
    "2.3.",
    "2..3",
    " 2.3",
    "2.3.1f1",
    "2.10-rc.1",
    "0",
    "٢.٣",
    "2.٣",
    "9" * 15,
]
REGIONS = [None, "", "DE", "de", "It", "ıt", "419", "de-DE"]


def draw_audience(random):
    bounds = random.sample(["atLeast", "above", "atMost", "below"], random.randrange(3))
    facets = {
        "platforms": random.sample(["android", "ios"], 1),
        "regions": random.sample(["DE", "IT", "US"], 2),
        "tags": random.sample(["a", "b", "c"], 2),
        "appVersion": {
            bound: random.choice([[], [2], [2, 3, 0], [2, 10], *random.sample(ODD_VALUES, 1)])
            for bound in bounds
        },
    }
    audience = dict(random.sample(list(facets.items()), random.randrange(3)))
    if random.random() < 0.2:
        audience[random.choice([*facets, "later"])] = random.choice(ODD_VALUES)
    return audience


def test_the_phones_agree(driver, publisher, server, tmp_path):  # noqa: F811
    random = Random(0)
    items = [f"map/m{number}" for number in range(120)]
    for item in items:
        needs = {"api": 1, "audience": draw_audience(random)}
        publisher.offer(publisher.pack(item), required=False, needs=needs)
    publisher.publish()
    config = publisher.config(server.url)
    device = Device(id="a", platform="ios", api=1)
    reasons = set()
    with (
        Phone(config, tmp_path / "python", device, limits=QUICK) as python,
        CSharpPhone(driver, config, tmp_path / "csharp", device, limits=QUICK) as csharp,
    ):
        python.splash()
        csharp.splash()
        for version in VERSIONS:
            for region in REGIONS:
                told = {
                    "region": region,
                    "app_version": version,
                    "tags": random.sample("abcAB", random.randrange(3)),
                }
                python.set_audience(**told)
                csharp.set_audience(**told)
                skipped = python.skipped(*items)
                assert csharp.skipped(*items) == skipped, told
                assert len(skipped) < len(items)
                reasons.update(skipped.values())
    assert reasons == {"outside-audience", "unknown-need"}
