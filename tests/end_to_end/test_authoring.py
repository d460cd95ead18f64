"""The author's first page and the agent's, followed to the letter against a real registry."""

from pathlib import Path

from tests.support.pages import commands_in, follow
from tests.support.studio import ok

AUTHORING = Path(__file__).parents[2] / "docs/authoring.md"


def test_the_agents_loop_reaches_a_phone(write, monkeypatch):
    ok("init", ".")
    answers = follow(commands_in("AGENTS.md"), monkeypatch)
    (pack,) = answers["publish"][0]["packs"]
    assert answers["phone sync"][0]["items"]["map/first-try"] == pack["hash"]


def test_the_first_page_takes_each_kind_to_a_phone_and_one_back(write, monkeypatch):
    answers = follow(commands_in(AUTHORING), monkeypatch)
    published = {pack["item"]: pack["hash"] for pack in answers["publish"][0]["packs"]}
    assert set(published) == {"map/lava-pit", "film/last-word", "skin/blue-steel", "taunt/encore"}
    before, after = (sync["items"] for sync in answers["phone sync"])
    assert before == published
    assert set(before) - set(after) == {"map/lava-pit"}
