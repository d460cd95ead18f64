"""Films and skins for the roundings that random documents seldom show: each is a document, a script and a length."""

from tests.support.figures import block, film, key, skin


def _gradient(spacing):
    return block(
        "fade", "mat.pattern", pattern="gradient", colour="#fff", spacing=spacing, share=0.701, amount=1
    )


ROUNDINGS = {
    "film-following": (
        film(
            block("walk", "film.take", actor="killer", keys=[key("0t"), key("50t", "punch", x="-2.503m")]),
            block("follow", "cam.follow", on="killer", joint="handR", lag="7t"),
            block(
                "hail",
                "fx.burst",
                on="killer",
                count=90,
                spread="360deg",
                gravity=0.31,
                speed="1m/s",
                offset=["0m", "-0.8m"],
                life="1s",
                settles=True,
            ),
        ),
        "",
        45,
    ),
    "skin-gradients": (
        skin(
            *(
                block(
                    f"fade-{share}",
                    "mat.pattern",
                    pattern="gradient",
                    colour=colour,
                    spacing="1.703m",
                    share=share / 1000,
                    amount=0.5,
                )
                for share, colour in (
                    (997, "#fff"),
                    (701, "#000"),
                    (503, "#f0f"),
                    (307, "#0ff"),
                    (101, "#ff0"),
                )
            ),
            block("rainbow", "mat.animate", wave="rainbow", period="47t", amount=0.3),
        ),
        "",
        45,
    ),
    "skin-short-gradient": (skin(_gradient("911mm")), "", 0),
    "skin-long-gradient": (skin(_gradient("925mm")), "", 0),
    "skin-rainbow": (skin(block("rainbow", "mat.animate", wave="rainbow", period="47t", amount=1)), "", 45),
    "skin-shooting": (
        skin(
            block(
                "extras",
                "cos.premium",
                ammo={"colour": "#fc0", "length": "0.503m"},
                burst={"colour": "#f00", "count": 5},
            ),
            block("scarf", "cos.ribbon", joint="head", life="20t", flutter="0.499m"),
            block(
                "dust",
                "cos.emitter",
                joint="handR",
                life="50t",
                rate={"expr": "20 + airborne * 30", "else": 9},
            ),
            weapon="revolver",
        ),
        "0t:show:jumping;25t:show:attacking",
        45,
    ),
}
