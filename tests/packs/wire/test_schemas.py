"""The published schemas describe the real files, and accept just what our readers accept."""

import copy
import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from packs.phone import Member, Table
from packs.wire.config import Config
from packs.wire.dsse import Signed
from packs.wire.envelope import Envelope
from packs.wire.errors import WireError
from packs.wire.fields import parse
from packs.wire.head import Head
from packs.wire.lists import Page, read_content_list, read_kill_list
from packs.wire.pack import Pack
from packs.wire.patch import read_patch
from packs.wire.report import LoadReport
from packs.wire.root import Root
from packs.wire.submission import Submission
from tests.fuzz import patch_inputs
from tests.packs.phone.publisher import Publisher

SCHEMAS = Path(__file__).parents[3] / "docs" / "schemas"
ABSENT = object()
WRONG_VALUES = [ABSENT, True, -1, 1.5, 2**53, "", "a/../b", [], [None], {}, {"x": None}]


def samples():
    """By schema: a real file or payload, and its reader."""
    publisher = Publisher()
    pack = publisher.release(
        "map/a", deps=[publisher.pack("film/b")], assets={"art": {"ios": b"x"}}, share=10
    )
    publisher.kill(pack)
    signer, hash = publisher.keys["head"][0], "a" * 64

    def last(word):
        return [data for data in publisher.files.values() if word in data][-1]

    def signed(data, role, read):
        real, key = Signed.from_bytes(data), publisher.keys[role][0]
        return real.payload, lambda payload: read(
            Signed(real.payload_type, payload).signed_by(key).to_bytes()
        )

    def message(value):
        return json.dumps(value.to_json()).encode(), lambda data: value.from_json(parse(data, "it").raw)

    submission = Submission(
        item="map/a", pack=hash, source=hash, compiler=1, profile=hash, report=hash, evidence="1"
    )
    report = LoadReport(pack=hash, id="a" * 32, outcome="loaded", channel="live", platform="ios", api=1)
    return {
        "signed": (publisher.files["h/live.json"], Signed.from_bytes),
        "root": signed(publisher.files["r/1.json"], "root", Root.unverified),
        "head": signed(
            publisher.files["h/live.json"], "head", lambda data: Head.verify(data, [signer.public_key])
        ),
        "envelope": signed(last(b"release+json"), "live", lambda data: Envelope.verify(data, publisher.root)),
        "submission": signed(
            submission.sign(signer), "head", lambda data: Submission.verify(data, signer.public_key)
        ),
        "pack": (last(b'"document"'), Pack.from_bytes),
        "content-list": (last(b'"pages":[{'), read_content_list),
        "page": (last(b'"offers"'), lambda data: Page(data).check()),
        "kill-list": (last(b'"killed":["'), read_kill_list),
        "patch": (patch_inputs.seeds()[1], read_patch),
        "report": (report.to_bytes(), LoadReport.from_bytes),
        "table": message(Table.of({"map/a": hash})),
        "member": message(Member(api=1, sim_version=1, formulas=True, packs=frozenset([hash]))),
        "config": (publisher.config("https://cdn.example.com").to_bytes(), Config.from_bytes),
    }


SAMPLES = samples()


def places(value, path=()):
    members = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, member in members:
        yield (*path, key)
        yield from places(member, (*path, key))


def changed(value, path, new):
    parent = value = copy.deepcopy(value)
    for key in path[:-1]:
        parent = parent[key]
    if new is ABSENT:
        del parent[path[-1]]
    else:
        parent[path[-1]] = new
    return value


def reads(read, value):
    try:
        read(json.dumps(value).encode())
    except WireError:
        return False
    return True


def test_every_schema_has_a_sample():
    assert {file.stem for file in SCHEMAS.iterdir()} == SAMPLES.keys()


@pytest.mark.parametrize("name", SAMPLES)
def test_schema_and_reader_agree_on_a_real_file_and_on_each_change_to_it(name):
    schema = json.loads((SCHEMAS / f"{name}.json").read_bytes())
    Draft202012Validator.check_schema(schema)
    validator, (data, read) = Draft202012Validator(schema), SAMPLES[name]
    real = json.loads(data)
    validator.validate(real)
    assert reads(read, real | {"unknown": 1})
    for path in places(real):
        # No schema can check the signatures of a config's root.
        if (name, path[0]) != ("config", "root"):
            for new in WRONG_VALUES:
                value = changed(real, path, new)
                # Nor a table's hash, which changes with its packs.
                if name == "table" and value.get("packs") == {}:
                    continue
                assert reads(read, value) == validator.is_valid(value), (path, new)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "data",
    [b"", b"[]", b"\xff", b'{"format":NaN}', b"[" * 3000, b'{"format":1%b}' % (b"0" * 3000)],
    ids=lambda data: repr(data[:12]),
)
def test_what_is_not_a_json_object_of_ours_is_refused(name, data):
    with pytest.raises(WireError):
        SAMPLES[name][1](data)
