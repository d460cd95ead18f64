"""A program that uses the commands of `studio`, and what it may rely on in their answers."""

from datetime import UTC, datetime

from tests.support.studio import studio

# It runs in a copy of a release's documents, against a new registry. YEAR stands for next year.
PROGRAM = """
init started
new map fresh --out fresh.json
schema taunt
blocks map.solid
profile pull --out pulled
profile check pulled
validate fresh.json
lint fresh.json
fmt --check fresh.json
explain fresh.json
explain unknown-key
diff maps/tiny-arena.json fresh.json
observe fresh.json
apply maps/tiny-arena.json sources/transaction.json
undo maps/tiny-arena.json
pin --update skins/gilded-six.json
pack skins/gilded-six.json
preview fresh.json --size 160x90 --out fresh.png
play maps/tide-temple.json --commands 0.5s:get:west-gate.closed;1s:quit
test maps/tide-temple.json
gate fresh.json
import tiled sources/level.tmx --out level.json
import tiled sources/level.tmx --out maps/from-tiled.json --update
import bvh sources/wave.bvh --out wave.json
clean-asset dressed/sign.png --out clean.png
export csv data/balance.json --out weapons.csv
import csv sources/weapons.csv --out data/balance.json
strings export taunts/heads-i-win.json --language fr --out exported
strings import sources/fr.po taunts/heads-i-win.json
profile export --out exported.json
login
whoami
publish fresh.json --channel test
request-live fresh.json --name First
publish data/balance.json --channel test --tag qa
request-live data/balance.json --region DE --at YEAR-06-01T00:00Z --until YEAR-07-01T00:00Z --preload
grant map/fresh agent
status map/fresh
catalog --channel test
why map/fresh --device one --channel test
why data/balance --device one --channel test --tag qa
phone config --channel test --out test.json
phone sync --config test.json --store store --device one
phone fill --config test.json --out shipped --platform android --api 1
phone fleet --config test.json --phones 2
pull map/fresh --channel test
pull data/balance --channel test --tag qa
"""


def run_program(lines):
    """Return each line's exit code and the keys of its result."""
    next_year = str(datetime.now(UTC).year + 1)
    results = {}
    for line in lines:
        answer = studio(*line.replace("YEAR", next_year).split())
        results[line] = {"exit": answer.code, "keys": sorted(set(_key_paths(answer.data)))}
    return results


def _key_paths(value, at="data"):
    """Yield the keys of a result, at every depth."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{at}.{key}"
            # A schema and a block's example are content, not interface.
            if key not in ("schema", "example", "exampleWith", "rows"):
                yield from _key_paths(inner, f"{at}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from _key_paths(inner, f"{at}[]")
