"""What the sample game really sends to its speakers, as SDL's disk driver writes it."""

import cmath
import io
import json
import math
from array import array

import pytest
import soundfile

from registry.demo.demo_registry import running_registry
from registry.demo.game import put_live, write_app_folder
from tests.csharp.game_window import running_game
from tests.csharp.test_game import NEW_MAP
from tests.drills.processes import until
from tests.support.figures import block, film, skin, taunt

# Each pack's sound is a tone of its own, so that each can be told in the mix.
HERTZ = {"map": 500, "skin": 1500, "taunt": 2500, "film": 3500}
AMPLITUDE = 0.15
SAMPLES_PER_SECOND = 44_100
# 20 ms, which holds a whole number of each tone's waves.
SLICE_SAMPLES = 882
# A tone lasts 0.3 s.
TONE_SLICES = 15

HUM = block("hum", "map.ambience", kind="asset", sound="tone", volume="50%", fade="0s")
# Whoever runs right, towards the wall, passes through this and starts the hum.
ZONE = block("zone", "map.zone", x0="0m", y0="0m", x1="2m", y1="3m")
HUMMING_MAP = NEW_MAP | {
    "blocks": [*NEW_MAP["blocks"], HUM, ZONE],
    "logic": {
        "nodes": [{"id": "passed", "type": "logic.latch"}],
        "wires": [["zone.entered", "passed.set"], ["passed.on", "hum.play"]],
    },
}
KILL = block("blow", "film.mark", at="1s", event="kill")
DOCUMENTS = {
    "map": (HUMMING_MAP, "ogg"),
    "skin": (skin(block("hop", "cos.sound", event="jump", file="tone", duration="2s")), "wav"),
    "taunt": (taunt(block("sting", "perf.sting", kind="file", file="tone", duration="1s")), "mp3"),
    "film": (film(KILL, block("bang", "snd.cue", kind="file", file="tone", at="0.5s", duration="1s")), "wav"),
}


def tone(hertz, format):
    rate = 22_050
    samples = array("f", (AMPLITUDE * math.sin(math.tau * hertz * n / rate) for n in range(rate * 3 // 10)))
    out = io.BytesIO()
    with soundfile.SoundFile(out, "w", rate, 1, format=format) as file:
        file.buffer_write(samples, "float32")
    return out.getvalue()


class Speakers:
    """The file to which the disk driver writes 16-bit stereo."""

    def __init__(self, file):
        self._file = file
        # The slices before this one need no second look.
        self._checked = 0

    def slices(self):
        """Return the left speaker's output so far, 20 ms at a time."""
        data = self._file.read_bytes() if self._file.exists() else b""
        left = array("h", data[: len(data) // 4 * 4])[::2]
        return [left[end - SLICE_SAMPLES : end] for end in range(SLICE_SAMPLES, len(left), SLICE_SAMPLES)]

    def levels(self, kind, start=0):
        """Return the amplitude of one pack's tone in each slice."""
        wave = [cmath.rect(1, math.tau * HERTZ[kind] * n / SAMPLES_PER_SECOND) for n in range(SLICE_SAMPLES)]
        levels = []
        for samples in self.slices()[start:]:
            total = sum(map(complex.__mul__, wave, samples)) if any(samples) else 0
            levels.append(2 * abs(total) / SLICE_SAMPLES / 32768)
        return levels

    def loud_slices(self, kind, start=0):
        return sum(level > AMPLITUDE / 4 for level in self.levels(kind, start))

    def heard(self):
        return [kind for kind in HERTZ if self.loud_slices(kind)]

    def wait_for(self, kind):
        until(f"the {kind} sounds", lambda: self.loud_slices(kind, start=self._checked))

    def listen_for_a_while(self):
        """Wait until half a second more has been played."""
        self._checked = max(0, len(self.slices()) - 1)
        until("half a second is played", lambda: len(self.slices()) > self._checked + 25)


@pytest.fixture(scope="module")
def app_folder(tmp_path_factory):
    with running_registry(tmp_path_factory.mktemp("sound")) as registry:
        for kind, (source, suffix) in DOCUMENTS.items():
            (registry.folder / f"{kind}.{suffix}").write_bytes(tone(HERTZ[kind], suffix))
            document = source | {"assets": {"tone": f"{kind}.{suffix}"}}
            (registry.folder / f"{kind}.json").write_text(json.dumps(document))
        put_live(registry, *(f"{kind}.json" for kind in DOCUMENTS))
        yield write_app_folder(registry)


def start_practice(game):
    game.wait_for("menu:")
    game.press("Return")
    game.wait_for("player 2 wears")


def test_each_packs_sound_comes_out_at_its_moment(app_folder, tmp_path):
    speakers = Speakers(tmp_path / "speakers.raw")
    audio = {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(tmp_path / "speakers.raw")}
    with running_game(app_folder, tmp_path / "store", **audio) as game:
        start_practice(game)
        speakers.listen_for_a_while()
        assert not any(map(any, speakers.slices()))

        game.press("space")
        speakers.wait_for("skin")
        speakers.listen_for_a_while()
        assert speakers.heard() == ["skin"]
        # The file is played once, as loud as it is.
        levels = speakers.levels("skin")
        assert sum(level > AMPLITUDE / 2 for level in levels) == pytest.approx(TONE_SLICES, abs=1)
        assert max(levels) == pytest.approx(AMPLITUDE, rel=0.1)

        with game.holding("t"):
            game.wait_for("taunt:")
        speakers.wait_for("taunt")
        assert speakers.heard() == ["skin", "taunt"]

        with game.holding("Right"):
            speakers.wait_for("map")
        until("the map's sound loops", lambda: speakers.loud_slices("map") > 3 * TONE_SLICES)
        assert max(speakers.levels("map")) == pytest.approx(AMPLITUDE / 2, rel=0.2)
        assert speakers.heard() == ["map", "skin", "taunt"]

        with game.holding("Left"):
            game.wait_for("film:")
        speakers.wait_for("film")


def test_with_no_audio_device_the_game_plays_silently(app_folder, tmp_path):
    audio = {
        "SDL_AUDIODRIVER": "disk",
        "SDL_DISKAUDIOFILE": str(tmp_path / "no-such-folder" / "speakers.raw"),
    }
    with running_game(app_folder, tmp_path / "store", **audio) as game:
        start_practice(game)
        game.wait_for("sound: off")
        with game.holding("Left"):
            game.wait_for("film:")
        game.wait_for("film ended")
