"""Both phones live through the same random history of a real registry, with faults, and agree after each step.

`PACKHOUSE_HISTORIES=100 pytest tests/csharp/test_histories.py` tries more seeds.
"""

import itertools
import os
import shutil
import time
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from packs.phone import Config, Device, Limits, NotPlayable, Phone, Table
from packs.wire.fields import sha256
from packs.wire.paths import head_path, root_path
from registry.models import Channel
from tests.csharp.phone import CSharpLoad, CSharpPhone
from tests.csharp.random_registry import ASSET_BYTES, ITEMS, ON_DEMAND, RandomRegistry
from tests.packs.phone import server as faults
from tests.registry.publishing.conftest import CdnFolder
from tests.registry.releases.conftest import clock  # noqa: F401
from tests.registry.releases.helpers import cdn_file

SEEDS = range(int(os.environ.get("PACKHOUSE_HISTORIES", 1)))
STEPS = 25
# Each does the same to every request, so both phones meet the same CDN.
CDN_FAULTS = {
    "hangs up": faults.hangs_up,
    "answers 404": faults.answers(404),
    "answers 503": faults.answers(503),
    "redirects": faults.answers(302, Location="/elsewhere"),
    "answers a login page": faults.answers(200, b"<html>Sign in to this network</html>"),
    "flips a byte": faults.flips_a_byte,
    "cuts files in half": faults.cuts_at(0.5),
    "drops the line now and then": faults.drops_after(30_000),
    "ignores ranges": faults.ignores_ranges,
    "refuses ranges": faults.refuses_ranges,
    "compresses": faults.compresses,
}


@dataclass
class Twins:
    """One install of the app, twice: with the Python phone in one store, and with the C# phone in another."""

    config: Config
    device: Device
    limits: Limits
    stores: list[Path]
    owned: tuple[str, ...] = ()


class History:
    def __init__(self, random, registry, server, driver, folder):
        self.random, self.registry, self.server = random, registry, server
        self.clients = [Phone, partial(CSharpPhone, driver)]
        self.story, self.statuses, self.old_heads = [], set(), []
        # No fault here is slow, so a deadline could only come from a busy machine, and for one phone alone.
        roomy = Limits(retry_waits=(), splash_seconds=100, stall_seconds=100)
        # With one connection, packs arrive in one order, and so are evicted in one order.
        small = replace(roomy, store_bytes=int(4.6 * ASSET_BYTES), connections=1)
        self.installs = [
            self.install(folder, "live", Device(id="roomy", platform="android", api=1), roomy),
            self.install(folder, "live", Device(id="small", platform="ios", api=2), small),
            self.install(folder, "test", Device(id="tester", platform="android", api=2), roomy),
        ]

    def install(self, folder, channel, device, limits):
        config = Config(
            cdn=self.server.url,
            channel=channel,
            head=Channel.named(channel).head_name,
            root=cdn_file(root_path(1)),
            floor=(1, 0),
            reports=f"{self.server.url}/reports",
        )
        return Twins(config, device, limits, [folder / device.id / name for name in ("first", "second")])

    def step(self):
        self.old_heads.append(cdn_file(head_path("live")))
        self.story.append(f"registry: {self.registry.step()}")
        for twins in self.random.sample(self.installs, 2):
            self.break_the_cdn()
            self.change_the_install(twins)
            self.compare_a_run(twins)

    def break_the_cdn(self):
        self.server.faults.clear()
        self.server.report_status = self.random.choice([204, 204, 204, 503])
        chance = self.random.random()
        if chance < 0.35:
            name = self.random.choice(list(CDN_FAULTS))
            folder = self.random.choice(["h/", "r/", "i/", "e/", "p/", "b/", "b/"])
            self.server.faults[folder] = partial(_if_it_exists, CDN_FAULTS[name])
            self.story.append(f"  cdn: {name} in {folder}")
        elif chance < 0.45:
            self.server.faults[head_path("live")] = faults.answers(200, self.random.choice(self.old_heads))
            self.story.append("  cdn: serves an old head")

    def change_the_install(self, twins):
        files = _list_whole_files(twins.stores[0])
        match self.random.randrange(20):
            case 0 | 1 | 2 if files:
                self.damage(twins, *_choose_files_to_damage(files, Random(self.random.random())))
            case 3 if files:
                self.damage(
                    twins, *self.random.choice([["state"], ["state.spare"], ["state", "state.spare"]])
                )
            case 4:
                twins.owned = tuple(self.random.sample(ON_DEMAND, 1))
                self.story.append(f"  owns {twins.owned}")
            case 5:
                twins.device = replace(twins.device, api=3 - twins.device.api)
                self.story.append(f"  has api {twins.device.api}")
            case 6 | 7:
                twins.stores.reverse()
                self.story.append("  each phone takes over the other's store")
            case 8 if files and self.random.random() < 0.3:
                shutil.rmtree(twins.stores[0].parent)
                self.story.append("  is installed anew")

    def damage(self, twins, *paths):
        is_deleted = self.random.random() < 0.5
        self.story.append(f"  disk: {'deletes' if is_deleted else 'cuts'} {paths}")
        for store, path in itertools.product(twins.stores, paths):
            if is_deleted:
                (store / path).unlink(missing_ok=True)
            else:
                (store / path).write_bytes(b"{")

    def compare_a_run(self, twins):
        seed = self.random.random()
        now = time.time() + self.random.choice([0] * 9 + [40 * 24 * 3600])
        packs = {revision.hash: revision.item.name for revision in self.registry.revisions[-8:]}
        self.story.append(f"  {twins.device.id} runs")
        seen = []
        for client, store in zip(self.clients, twins.stores, strict=True):
            self.server.reports.clear()
            options = {"owned": twins.owned, "limits": twins.limits, "clock": lambda: now}
            with client(twins.config, store, twins.device, **options) as phone:
                facts = dict(_run_the_app(phone, Random(seed), packs))
            facts["reports"] = {
                tuple(sorted((report | {"id": ""}).items())) for report in self.server.reports
            }
            if not self.server.faults:
                facts["files"] = _list_whole_files(store)
            seen.append(facts)
        in_python, in_csharp = seen
        for name, fact in in_python.items():
            assert in_csharp[name] == fact, "\n".join([*self.story[-20:], f"The phones differ on: {name}"])
        _remove_unshared_files(*twins.stores)
        self.statuses.add(in_python["splash"][0])


def _if_it_exists(fault, handler, data):
    if data is None:
        faults.honest(handler, data)
    else:
        fault(handler, data)


def _list_whole_files(store):
    return sorted(str(file.relative_to(store)) for file in store.glob("?/*") if len(file.suffixes) == 1)


def _choose_files_to_damage(files, random):
    """Return one pack or asset, or all envelopes, or all pages.

    The names of envelopes and pages depend on random keys and on database ids, so no seed can choose among them.
    """
    folder = random.choice(sorted({path[0] for path in files}))
    in_folder = [path for path in files if path[0] == folder]
    if folder in "ei":
        return in_folder
    return [random.choice(in_folder)]


def _remove_unshared_files(first, second):
    """Remove each file that only one store has.

    When one file of an offer fails, a phone may fetch the others or not. That must not decide how a later fault ends.
    """
    contents = [
        {(path, (store / path).read_bytes()) for path in _list_whole_files(store)}
        for store in (first, second)
    ]
    for path, _ in contents[0] ^ contents[1]:
        (first / path).unlink(missing_ok=True)
        (second / path).unlink(missing_ok=True)


def _run_the_app(phone, random, recent_packs):
    """Use a phone as a game might. Yield a name and a value for each thing that the game is told."""
    want = random.sample(ON_DEMAND, random.randrange(3))
    yield "items at launch", phone.items()
    if random.random() < 0.3:
        yield "size", phone.splash_size(want=want)
    yield "splash", _describe_outcome(phone.splash(want=want))
    phone.wait()
    yield "skipped", phone.skipped(*ITEMS)
    if random.random() < 0.3:
        yield "fetch", _describe_outcome(phone.fetch(random.choice(ON_DEMAND)))
        phone.wait()
    if random.random() < 0.3:
        with phone.join(Table(dict(random.sample(list(recent_packs.items()), 2))), sim_version=1) as seat:
            yield "member", seat.member
        phone.wait()
    for item in random.sample(ITEMS, 2):
        yield (
            f"loads of {item}",
            _load(phone, item, random.choice(["confirm"] * 5 + ["fail", "crash", "crash"])),
        )
    if random.random() < 0.1:
        phone.clear_unused()
    yield "items at the end", phone.items()


def _load(phone, item, ending):
    """Return each pack that was handed out. A game that crashes tries twice, and confirms neither load."""
    packs = []
    for _ in range(2 if ending == "crash" else 1):
        try:
            load = phone.load(item)
        except NotPlayable:
            break
        with load:
            packs.append(_describe_pack(load.pack))
            if ending != "crash":
                getattr(load, ending)()
            phone.wait()
        phone.wait()
    return packs


def _describe_outcome(outcome):
    return outcome.status.value, outcome.items, outcome.formulas


def _describe_pack(pack):
    assets = {name: sha256(path.read_bytes()) for name, path in pack.assets.items()}
    deps = {item: _describe_pack(dependency) for item, dependency in pack.deps.items()}
    return pack.item, pack.hash, pack.document, assets, deps


@pytest.fixture
def start_history(agent, approver, driver, clock, tmp_path, monkeypatch):  # noqa: F811
    def start(seed):
        random = Random(seed)
        # Packs and salts decide who gets what, so they too depend on the seed alone.
        monkeypatch.setattr("tests.registry.cast._serial", itertools.count())
        salts = SimpleNamespace(token_hex=lambda size: random.randbytes(size).hex())
        monkeypatch.setattr("registry.releases.rollouts.secrets", salts)
        return History(random, RandomRegistry(random, agent, approver, clock), server, driver, tmp_path)

    with faults.Server(CdnFolder()) as server:
        yield start


@pytest.mark.parametrize("seed", SEEDS)
def test_the_phones_agree_after_each_step(start_history, driver, seed):
    history = start_history(f"{driver.runtime} {seed}")
    for _ in range(STEPS):
        history.step()
    assert len(history.statuses) >= 3, "the faults had too little effect"


@pytest.mark.parametrize("driver", ["dotnet"], indirect=True)
def test_a_phone_that_forgets_failed_loads_is_noticed(start_history, monkeypatch):
    monkeypatch.setattr(CSharpLoad, "fail", CSharpLoad.confirm)
    history = start_history(0)
    with pytest.raises(AssertionError, match="The phones differ"):
        for _ in range(STEPS):
            history.step()
