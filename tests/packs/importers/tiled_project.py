"""A Tiled map in JSON and its document, to be edited on both sides."""

import json

from packs.base.jsonc.reader import read_json
from tests.support.studio import ok, studio


class Project:
    def __init__(self, file, *flags):
        self.file = file
        self.map = json.loads(file.read_text())
        self.path = file.with_name("arena.json")
        self.data = ok("import", "tiled", file, "--out", self.path, "--scale", "1m", *flags)

    def layer(self, name):
        layers = list(self.map["layers"])
        for layer in layers:
            layers += layer.get("layers", [])
        return next(layer for layer in layers if layer["name"] == name)

    def thing(self, id):
        return next(each for each in self.layer("Things")["objects"] if each["id"] == id)

    def paint(self, layer_name, gid, columns, row):
        layer = self.layer(layer_name)
        for column in columns:
            layer["data"][row * layer["width"] + column] = gid

    def add_columns_on_the_left(self, count):
        """Does what Tiled's Resize Map does."""
        width = self.map["width"]
        self.map["width"] += count
        layers = list(self.map["layers"])
        for layer in layers:
            layers += layer.get("layers", [])
            if "data" in layer:
                rows = [layer["data"][start : start + width] for start in range(0, len(layer["data"]), width)]
                layer.update(width=width + count, data=[gid for row in rows for gid in [0] * count + row])
            if "image" in layer:
                layer["offsetx"] += count * self.map["tilewidth"]
            for each in layer.get("objects", []):
                each["x"] += count * self.map["tilewidth"]

    def update(self, *flags):
        self.file.write_text(json.dumps(self.map))
        return studio("import", "tiled", self.file, "--out", self.path, "--update", *flags)

    def apply(self, *commands):
        transaction = {"format": 1, "baseHash": ok("observe", self.path)["hash"], "commands": commands}
        ok("apply", self.path, json.dumps(transaction))

    def set(self, block, **values):
        self.apply(*({"op": "set", "block": block, "param": k, "value": v} for k, v in values.items()))

    def retype(self, old, new):
        """Edits the text, as a person does."""
        text = self.path.read_text()
        assert old in text
        self.path.write_text(text.replace(old, new, 1))

    @property
    def document(self):
        return read_json(self.path.read_bytes()).root.value

    @property
    def blocks(self):
        return {block["id"]: block["p"] for block in self.document["blocks"]}


def subjects(answer):
    return [conflict["subject"] for conflict in answer.data["conflicts"]]
