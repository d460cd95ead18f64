from tests.packs.gate.figures.fixtures import faults, profile_with
from tests.support import media
from tests.support.documents import content_of
from tests.support.figures import block, by_gore, film, skin


def test_a_skin_is_measured_at_every_gore_level_that_it_names():
    def aura(low):
        return skin(block("aura", "cos.aura", opacity=0.2, radius=by_gore(low, "1m", "1m")))

    assert (faults(aura("1.5m")), faults(aura("0.5m"))) == ([("skin-too-large", "aura")], [])


def test_a_skin_may_not_read_what_a_games_profile_knows_of_other_players():
    rival = {"unit": "plain", "min": 0, "max": 10000, "help": "The nearest rival's health."}
    profile = profile_with(lambda source, _: source["inputs"]["skin"].update(rivalHealth=rival))
    for name, found in (("rivalHealth", [("skin-reads-others", "aura")]), ("health", [])):
        assert faults(skin(block("aura", "cos.aura", opacity={"expr": name, "else": 1})), profile) == found


def test_an_attached_film_must_show_the_skins_weapon():
    finisher = content_of(film(block("gun", "film.weaponprop", on="killer", weapon="builtin:revolver")))
    extras = block("extras", "cos.premium", film="film/sample")
    assert faults(skin(extras, weapon="katana"), deps=[finisher]) == [("attachment-kind", "extras")]
    assert faults(skin(extras, block("rule", "cos.filmrule"), weapon="revolver"), deps=[finisher]) == []
    assert faults(skin(block("rule", "cos.filmrule"))) == [("attachment-kind", "rule")]


def test_an_image_hides_the_fighter_by_its_whole_rectangle():
    for side, found in (("1m", [("skin-hides-fighter", "logo")]), ("0.2m", [])):
        logo = block("logo", "cos.art", image="logo", size=[side, side])
        assert faults(skin(logo), assets={"logo": media.image()}) == found
