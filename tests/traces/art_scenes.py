"""Maps with every sort of art, and with translations. Neither is in the state, so only their look shows them."""

from packs.playtest.recording import Run
from tests.support import media
from tests.support.arenas import arena_content, block, formula
from tests.support.languages import fonts, strings

_SHEET = {"width": 1, "height": 1}


def art_scenes():
    """Return the content and the run of each scene, by name."""
    content = arena_content(
        block("lift", "map.mover", at=["-3m", "2m"], path=[["6m", "0m"]]),
        block("paint", "map.texture", parts=["floor", "lift"], image="tiles", nineSlice={"top": 1}),
        block(
            "tiles",
            "map.art",
            kind="tiles",
            image="tiles",
            sheet=_SHEET,
            at=["0m", "0m"],
            rows=["0 1h", ". 3dv"],
        ),
        block(
            "flag",
            "map.art",
            kind="image",
            image="tiles",
            sheet=_SHEET,
            at=["-3m", "3m"],
            width="1m",
            on="lift",
        ),
        block(
            "dial",
            "map.art",
            kind="arc",
            at=["0m", "5m"],
            radius="1m",
            colour="#fff",
            to=formula("time * 90deg/s", "90deg"),
        ),
        assets={"tiles": media.image(size=(2, 2))},
    )
    translated = arena_content(
        block("sign", "map.art", kind="sign", text="Hi", at=["0m", "3m"]),
        strings({"Hi": {"fr": "Salut"}}),
        fonts(("fr", "french")),
        assets={"french": media.font("Salut")},
    )
    return {"map-art": (content, Run("", 5)), "map-languages": (translated, Run("", 1))}
