"""Any difference between two packs can be read on the review page, as a browser shows its text."""

import copy
import html
import json
import random
import re

import pytest
from django.template.loader import render_to_string

from packs.review.diff import diff
from packs.review.diff_blocks import BlockComparison
from packs.review.explain import explain
from packs.review.sentences import Describer
from tests.dashboard.scenes import unchecked
from tests.packs.documents.test_every_block import (
    SPECS,
    choices_of_fields,
    example,
    packed,
    with_things_to_name,
)
from tests.registry.releases.helpers import EVERYONE, ask, go_live
from tests.support.arenas import arena, arena_content, block, door, light, plate
from tests.support.documents import content_of

# What a page would fold, drop, or read as something else.
AWKWARD = ["a", "b", " ", " ", "  ", "\n", "\t", "\u00a0", "\u200b", "\u202e", "\u2423", '"', "\\", "n", "<"]


def as_shown(markup):
    """The text that a browser shows: no tags, no characters without a shape, and one space for any run."""
    text = " ".join(html.unescape(re.sub("<[^>]*>", "", markup)).split())
    return "".join(filter(str.isprintable, text))


def changes_shown(old, new):
    changes = diff(old, new).changes
    return as_shown(render_to_string("dashboard/pack/changes.html", {"changes": changes}))


def explanation_shown(content):
    context = {"explanation": explain(content, in_full=True)}
    return as_shown(render_to_string("dashboard/pack/explanation.html", context))


def variants_of(spec, chance):
    """For each parameter at any depth, two packs that differ only in it."""
    for name, choices in choices_of_fields(spec.params, spec.example, spec.tag):
        by_hash = {}
        for p in chance.sample(choices, len(choices)):
            content = packed(with_things_to_name(example(spec, p), spec))
            if content:
                by_hash[content.hash] = content
            if len(by_hash) == 2:
                break
        yield name, *by_hash.values()


def test_any_parameter_of_any_block_reads_differently_when_it_changes_or_its_block_is_added():
    chance = random.Random(15)
    for label, spec in SPECS.items():
        for name, one, other in variants_of(spec, chance):
            changes = BlockComparison(one, other).changes()
            assert any(change.before != change.after for change in changes), (label, name)
            added = [Describer(each, in_full=True).describe_block(example_in(each)) for each in (one, other)]
            assert added[0] != added[1], (label, name)


def example_in(content):
    return next(each for each in content.blocks + content.nodes if each.id == "example")


def awkward_text(chance):
    return "x" + "".join(chance.choices(AWKWARD, k=chance.randint(0, 3)))


def long_document(chance):
    """A map with lists too long to be shown whole by default, and texts that a page would spoil."""
    return arena(
        block("sign", "map.art", kind="sign", text=awkward_text(chance), at=["0m", "2m"]),
        block("torches", "map.elements", kind="torch", points=[[f"{x}cm", "0m"] for x in range(20)]),
        block("tiles", "map.tiles", at=["0m", "4m"], rows=["#  #", "#  #", "# ##"]),
        plate("plate"),
        door("one"),
        light(),
        wires=["plate.pressed>one.open", "plate.pressed>lamp.show"],
    )


def change_at_random(document, chance):
    """Return a copy of a `long_document` with one edit."""
    document = copy.deepcopy(document)
    blocks = document["blocks"]
    sign, torches, tiles = (each["p"] for each in blocks[3:6])
    match chance.randrange(8):
        case 0:
            sign["text"] = awkward_text(chance)
        case 1:
            document["title"] = awkward_text(chance).replace("\n", "").replace("\t", "") + "x"
        case 2:
            torches["points"][chance.randrange(20)] = ["5m", "5m"]
        case 3:
            torches["points"].insert(chance.randrange(21), ["5m", "5m"])
        case 4:
            tiles["rows"][chance.randrange(3)] = "#" + " " * chance.randint(1, 4) + "#"
        case 5:
            tiles["rows"].insert(chance.randrange(4), "####")
        case 6:
            blocks.insert(chance.randrange(3, 9), blocks.pop(chance.randrange(3, 9)))
        case 7:
            document["logic"]["wires"].pop(chance.randrange(2))
    return document


@pytest.mark.parametrize("seed", range(3))
def test_no_two_edits_read_alike_whether_made_directly_or_behind_a_pin(seed):
    chance = random.Random(seed)
    base = long_document(chance)
    old = content_of(base)
    edited = [content_of(change_at_random(base, chance)) for _ in range(60)]
    edited = list({content.hash: content for content in [old, *edited]}.values())
    assert len(edited) > 30
    assert len({changes_shown(old, new) for new in edited}) == len(edited)

    old_pinner = arena_content(id="pinner", deps=[old])
    for new in edited[1:10]:
        behind_pin = changes_shown(old_pinner, arena_content(id="pinner", deps=[new]))
        assert changes_shown(old, new) in behind_pin


def test_no_two_texts_read_alike_in_a_new_pack():
    chance = random.Random(15)
    contents = [content_of(long_document(chance)) for _ in range(60)]
    hashes = {content.hash for content in contents}
    assert len(set(map(explanation_shown, contents))) == len(hashes) > 30


def test_the_review_page_shows_what_any_edit_reads_as(agent, approver, page_of):
    chance = random.Random(15)
    base = long_document(chance)
    old = content_of(base)
    go_live(agent, approver, unchecked(agent, old), plan=EVERYONE)
    edits = {json.dumps(change_at_random(base, chance)) for _ in range(10)} - {json.dumps(base)}
    for edit in sorted(edits):
        new = content_of(edit)
        shown = as_shown(page_of(ask(agent, unchecked(agent, new))).html)
        assert changes_shown(old, new) in shown
        assert explanation_shown(new).partition("What changes play")[2] in shown


def test_the_spaces_of_a_tile_row_can_be_counted():
    old, new = (
        arena_content(block("t", "map.tiles", at=["0m", "4m"], rows=[row])) for row in ("# #", "#  #")
    )
    assert changes_shown(old, new) == 't.rows[0]: "# #" is now "#\u2423\u2423#".'


def test_the_last_of_many_translations_is_on_the_page_of_a_new_pack_and_of_an_update(
    agent, approver, page_of
):
    languages = ["ar", "bn", "de", "es", "fr", "hi", "id", "it", "ja", "ko", "pt", "ru", "tr"]
    translations = [{"language": language, "text": f"Word in {language}"} for language in languages]
    texts = block(
        "texts", "strings", entries=[{"name": "hello", "text": "Hello", "translations": translations}]
    )
    pack = unchecked(agent, arena_content(texts))
    assert "Word in tr" in page_of(ask(agent, pack)).text
    go_live(agent, approver, unchecked(agent, arena_content()), plan=EVERYONE)
    assert "Word in tr" in page_of(ask(agent, pack)).text.partition("What it does")[0]
