"""The Unity package's manifest, assembly definitions and `.meta` files, which no compiler here reads."""

import json
import re
import tomllib
from collections import Counter
from xml.etree import ElementTree

import pytest

from tests.unity import meta
from tests.unity.meta import PACKAGE

ROOT = PACKAGE.parent
MANIFEST = json.loads((PACKAGE / "package.json").read_text())
ASMDEFS = sorted(PACKAGE.rglob("*.asmdef"))
FOLDER_BY_ASSEMBLY = {asmdef.stem: asmdef.parent for asmdef in ASMDEFS}
# Unity ignores a key that it does not know, so a misspelt one would go unnoticed.
ASMDEF_KEYS = {
    "name",
    "rootNamespace",
    "references",
    "includePlatforms",
    "overrideReferences",
    "precompiledReferences",
    "autoReferenced",
    "defineConstraints",
    "noEngineReferences",
}
# The parts of the engine that a project can turn off, each with a name that shows its use.
NAME_BY_MODULE = {
    "androidjni": "AndroidJavaObject",
    "assetbundle": "AssetBundle",
    "audio": "AudioClip",
    "imgui": "GUI",
    "unitywebrequest": "UnityWebRequest",
    "unitywebrequestaudio": "UnityWebRequestMultimedia",
    "unitywebrequesttexture": "UnityWebRequestTexture",
}
# Games' scenes and asmdefs hold these. Never change one: if its file moves, move the `.meta` with it.
PUBLISHED_GUIDS = {
    "Packhouse.Core.asmdef": "f8a47ef381e554b286387789b6638b74",
    "Packhouse.Editor.asmdef": "173ce343189d5f6191175ad4e4845d49",
    "Packhouse.Play.asmdef": "b54d8424f93f511d8e993b6314805418",
    "Packhouse.Unity.asmdef": "310841fe38cc5d36a3ba827e21f2a387",
    "SplashScreen.cs": "e04fd8ccdbdd5b69840e90d91952254c",
}

each_asmdef = pytest.mark.parametrize("asmdef", ASMDEFS, ids=lambda asmdef: asmdef.stem)


def code_in(folder):
    """Return the C# in a folder, without its comments."""
    text = "\n".join(file.read_text(encoding="utf-8") for file in folder.rglob("*.cs"))
    return re.sub(r"(?m)^\s*//.*", "", text)


def names_in(folder):
    return set(re.findall(r"\w+", code_in(folder)))


def types_in(folder):
    return set(re.findall(r"\b(?:class|struct|interface|enum|record) ([A-Z]\w+)", code_in(folder)))


def test_the_manifest_describes_this_release():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    assert MANIFEST["name"] == "com.packhouse.client"
    assert (MANIFEST["version"], MANIFEST["license"]) == (project["version"], project["license"])
    assert re.fullmatch(r"\d{4}\.\d", MANIFEST["unity"])
    assert (PACKAGE / "LICENSE.md").read_text() == (ROOT / "LICENSE").read_text()


def test_the_manifest_lists_every_sample():
    folders = {folder.relative_to(PACKAGE).as_posix() for folder in PACKAGE.glob("Samples~/*/")}
    assert {sample["path"] for sample in MANIFEST["samples"]} == folders
    assert all(sample["displayName"] and sample["description"] for sample in MANIFEST["samples"])


def test_the_manifest_depends_only_on_the_engine_modules_that_the_code_uses():
    names = names_in(PACKAGE)
    used = [module for module, name in NAME_BY_MODULE.items() if name in names]
    assert MANIFEST["dependencies"] == {f"com.unity.modules.{module}": "1.0.0" for module in used}


def test_every_script_outside_the_samples_is_in_exactly_one_assembly():
    for script in PACKAGE.rglob("*.cs"):
        assemblies = [folder for folder in FOLDER_BY_ASSEMBLY.values() if folder in script.parents]
        assert len(assemblies) == (0 if "Samples~" in script.parts else 1), script


@each_asmdef
def test_an_asmdef_puts_its_code_only_where_it_belongs(asmdef):
    definition = json.loads(asmdef.read_text())
    area = asmdef.relative_to(PACKAGE).parts[0]
    names = names_in(asmdef.parent)
    assert set(definition) <= ASMDEF_KEYS
    assert definition["name"] == asmdef.stem
    assert definition.get("includePlatforms", []) == (["Editor"] if area == "Editor" else [])
    assert definition.get("defineConstraints", []) == (["UNITY_INCLUDE_TESTS"] if area == "Tests" else [])
    assert definition.get("autoReferenced", True) == (area != "Tests")
    assert definition.get("noEngineReferences", False) == ("UnityEngine" not in names)
    assert ("UnityEditor" in names) == (area == "Editor")
    assert ("nunit.framework.dll" in definition.get("precompiledReferences", [])) == ("NUnit" in names)
    assert ("UnityEngine.TestRunner" in definition["references"]) == ("UnityTest" in names)


@each_asmdef
def test_an_asmdef_has_the_references_with_which_its_code_compiles_and_uses_each(asmdef):
    project = ElementTree.parse(ROOT / "csharp" / asmdef.stem / f"{asmdef.stem}.csproj")
    compiled = [item.get("Include") for item in project.iter("Compile")]
    assert compiled == [f"$(Repository){asmdef.parent.relative_to(ROOT).as_posix()}/**/*.cs"]
    assert "-nullable:enable" in (asmdef.parent / "csc.rsp").read_text().split()

    projects = {item.get("Include").split("/")[1] for item in project.iter("ProjectReference")}
    references = set(json.loads(asmdef.read_text())["references"])
    references -= {"UnityEngine.TestRunner", "UnityEditor.TestRunner"}
    assert references == projects - {"FakeUnityEngine", "FakeUnityEditor"}
    for reference in references:
        folder = FOLDER_BY_ASSEMBLY[reference]
        assert types_in(folder) & names_in(asmdef.parent), f"{reference} is not used"
        # MSBuild passes references on, and Unity does not.
        inherited = set(json.loads((folder / f"{reference}.asmdef").read_text())["references"])
        assert inherited <= references or project.findtext(".//DisableTransitiveProjectReferences") == "true"


def test_every_file_has_its_meta_and_every_meta_its_file():
    assert meta.find_missing(PACKAGE) + meta.find_orphans(PACKAGE) == [], "Run: make unity-meta"


def test_guids_are_unique():
    counts = Counter(map(meta.read_guid, PACKAGE.rglob("*.meta")))
    assert [guid for guid, count in counts.items() if count > 1] == []


def test_the_guids_that_games_refer_to_never_change():
    guid_by_name = {file.stem: meta.read_guid(file) for file in PACKAGE.rglob("*.meta")}
    assert {name: guid_by_name.get(name) for name in PUBLISHED_GUIDS} == PUBLISHED_GUIDS


def test_the_script_keeps_a_moved_files_guid_and_removes_orphans(tmp_path):
    for path in ("Runtime/Old.cs", "Gone/Gone.cs", "Samples~/One/Sample.cs", "Notes~/note.md", ".hidden"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).touch()
    meta.update(tmp_path)
    guid = meta.read_guid(tmp_path / "Runtime/Old.cs.meta")
    (tmp_path / "Runtime/New.cs").touch()
    (tmp_path / "Runtime/Old.cs.meta").rename(tmp_path / "Runtime/New.cs.meta")
    (tmp_path / "Gone/Gone.cs").unlink()

    assert meta.update(tmp_path) == [
        "removed Gone/Gone.cs.meta",
        "removed Gone.meta",
        "wrote Runtime/Old.cs.meta",
    ]
    assert meta.read_guid(tmp_path / "Runtime/New.cs.meta") == guid
    assert meta.read_guid(tmp_path / "Runtime/Old.cs.meta") != guid
    assert {file.stem for file in tmp_path.rglob("*.meta")} == {"Runtime", "Old.cs", "New.cs", "Sample.cs"}
    assert meta.update(tmp_path) == []
