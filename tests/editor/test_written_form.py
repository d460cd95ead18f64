import pytest

from packs.engine.loading import BUILTIN_FOLDER
from studio_cli.editor.written_form import written_form
from tests.support.documents import content_of
from tests.support.examples import EXAMPLES, shipped_content

FOLDERS = "maps", "films", "skins", "taunts"
FILES = [file for folder in FOLDERS for file in sorted(EXAMPLES.glob(f"{folder}/*.json"))]
FILES += sorted(BUILTIN_FOLDER.glob("**/templates/*/*.json"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_the_written_form_builds_the_same_pack(file):
    content = shipped_content(file)
    assets = {name: content.asset(name).data for name in content.assets}

    assert content_of(written_form(content), assets=assets, deps=content.deps.values()).hash == content.hash
