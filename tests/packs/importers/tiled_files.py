"""Small Tiled files, drawn as text: each digit is a tile number, and a dot is empty."""

import base64
import gzip
import json
import struct
import zlib

import zstandard

from tests.support.studio import ok

ARENA = ["..........", "...111....", "..........", "1111111111", "1111111111"]
COMPRESS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}
FLIP_X, FLIP_DIAGONAL = 1 << 31, 1 << 29


def numbers(rows):
    return [0 if cell == "." else int(cell) for row in rows for cell in row]


def packed(rows, compression=""):
    cells = numbers(rows)
    return base64.b64encode(COMPRESS[compression](struct.pack(f"<{len(cells)}I", *cells))).decode()


def csv(rows):
    return ",\n".join(map(str, numbers(rows)))


def layer(name, rows=ARENA, data=None):
    data = data or f'<data encoding="csv">{csv(rows)}</data>'
    return f'<layer name="{name}" width="{len(rows[0])}" height="{len(rows)}">{data}</layer>'


def objects(name, *inside):
    return f'<objectgroup name="{name}">{"".join(inside)}</objectgroup>'


def tileset(*tiles):
    return f'<tileset firstgid="1" tilewidth="16" tileheight="16">{"".join(tiles)}</tileset>'


def tmx(*inside, attributes='orientation="orthogonal"'):
    declaration = '<?xml version="1.0" encoding="UTF-8"?>'
    return f'{declaration}\n<map tilewidth="16" tileheight="16" {attributes}>{"".join(inside)}</map>'


def tmj(*layers, **keys):
    return json.dumps({"tilewidth": 16, "tileheight": 16, "layers": layers, **keys})


def json_layer(**keys):
    return {"type": "tilelayer", "name": "Ground", "width": len(ARENA[0]), "height": len(ARENA), **keys}


class Imported:
    def __init__(self, folder, source, *flags):
        file, self.path = folder / "level.tmx", folder / "draft.json"
        file.write_bytes(source if isinstance(source, bytes) else source.encode())
        self.data = ok("import", "tiled", file, "--out", self.path, *flags)
        self.blocks = json.loads(self.path.read_text())["blocks"]

    def of(self, type):
        return [block["p"] for block in self.blocks if block["type"] == type]

    def boxes(self, type="map.solid"):
        """In metres, with whatever else the block sets."""
        return {tuple(float(v[:-1]) if k[0] in "xy" else v for k, v in p.items()) for p in self.of(type)}

    @property
    def spawns(self):
        return [(float(x[:-1]), float(y[:-1])) for x, y in self.of("map.spawns")[0]["points"]]


def prop(name, value, type="string"):
    return f'<property name="{name}" type="{type}" value="{value}"/>'


def properties(*inside, **truths):
    flags = [prop(name, str(truth).lower(), "bool") for name, truth in truths.items()]
    return f"<properties>{''.join([*inside, *flags])}</properties>"


def thing(id, class_name="", *inside, x=32, y=16, **attributes):
    """An object. It is a point unless it has a size or a shape."""
    rest = " ".join(f'{key}="{value}"' for key, value in attributes.items())
    return f'<object id="{id}" type="{class_name}" x="{x}" y="{y}" {rest}>{"".join(inside)}</object>'
