"""A transaction whose document has changed since it was observed is merged or refused, and loses no edit."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from studio_cli.editing import history
from studio_cli.framework import command_table
from studio_cli.framework.context import Context
from tests.support.content_folder import TINY, write
from tests.support.transactions import DOC, LEDGE, VAULT, apply, observed, rename, set_, text, transaction

pytestmark = pytest.mark.usefixtures("content_folder")


def test_a_stale_hash_is_a_conflict_unless_merged_with_edits_to_other_things():
    write(DOC, TINY)
    base = observed()
    write(DOC, "// by hand\n" + TINY.replace('"x": "0m"', '"x": "0.1m"'))
    (error,) = apply(set_("ladder", "y1", "3.5m"), base=base).errors
    assert error["rule"] == "conflict" and "ladder.x" in error["found"]
    assert apply(set_("ladder", "y1", "3.5m"), base=base, flags=["--merge"]).data["merged"]
    assert text().startswith("// by hand") and '"x": "0.1m", "y0": "0m", "y1": "3.5m"' in text()


REMOVE_PLATE = {"op": "remove", "block": "plate-b"}
WIRE = {"op": "wire", "from": "plate-b.down", "to": "count.down"}


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (set_("plate", "hold", "3s"), set_("plate", "hold", "4s")),
        (set_("plate", "hold", "3s"), set_("plate", "hold", "2s")),
        (set_("plate", "at.0", "1m"), set_("plate", "at", ["0m", "1m"])),
        (set_("plate-b", "hold", "3s"), REMOVE_PLATE),
        (rename("plate-b", "pad"), set_("plate-b", "hold", "3s")),
        (WIRE, REMOVE_PLATE),
        ({"op": "add", "block": LEDGE}, {"op": "add", "block": LEDGE}),
    ],
)
def test_edits_to_the_same_thing_never_merge(theirs, ours):
    write(DOC, VAULT)
    base = observed()
    assert apply(theirs).code == 0
    after_theirs = text()
    assert apply(ours, base=base, flags=["--merge"]).rules == ["conflict"]
    assert text() == after_theirs


def test_an_unknown_base_cannot_be_merged():
    write(DOC, TINY)
    assert apply(set_("floor", "x1", "9m"), base="0" * 64, flags=["--merge"]).rules == ["conflict"]


@pytest.mark.parametrize(("merge", "winners"), [(False, 1), (True, 8)])
def test_writers_at_once_never_lose_an_edit(merge, winners):
    write(DOC, TINY)
    base = observed()

    def add(number):
        tx = transaction(base, [{"op": "add", "block": LEDGE | {"id": f"new-{number}"}}])
        return command_table.execute(
            command_table.load("apply"), Context(), {"docs": [DOC], "tx": tx, "merge": merge}
        )

    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(add, range(8)))
    assert sorted(each.rule for result in results for each in result.errors) == ["conflict"] * (8 - winners)
    assert [f'"new-{number}"' in text() for number in range(8)] == [not result.errors for result in results]


def test_a_save_by_an_editor_during_the_command_is_kept(monkeypatch):
    write(DOC, TINY)
    base, remember = observed(), history.History.store_version
    monkeypatch.setattr(
        history.History, "store_version", lambda *given: (write(DOC, TINY + "// saved"), remember(*given))
    )
    assert apply(set_("floor", "x1", "9m"), base=base).rules == ["conflict"]
    assert text().endswith("// saved")
