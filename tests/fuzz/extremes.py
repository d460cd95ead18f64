"""Values at the edges of what a parameter's declaration allows, as an author would write them."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import Any

from packs.base.units import format_quantity
from packs.documents.compiler.scalars import format_stored_number
from packs.engine.kinds import KINDS
from packs.engine.specs import EASES, GORE_LEVELS, Param, bounds
from tests.fuzz.workshop import PROFILE, template

# Longer lists only make a run slow.
_MAX_LENGTH = 64
_TEXTS = (
    "",
    " ",
    "\n",
    "a",
    "W",
    "#",
    "=",
    "/\\",
    ".",
    "\t",
    "{}",
    "%s",
    "<b>",
    "é",
    "😀",
    "שלום",
    "\u200b",
    "\u0301",
)
_COLOURS = ("#000", "#fff", "#0000", "#ffffff00", "#f00", "#ff000001", "#808080")


@dataclass(frozen=True, slots=True)
class Extremes:
    random: Random
    document: Mapping[str, Any]

    def named(self, param: Param) -> Any:
        """A named parameter may also differ by gore level, or be copied from a shared block."""
        if (
            param.type in ("colour", "text", "list")
            and self.random.random() < 0.15
            and (shared := self._shared())
        ):
            return {"use": self.random.choice(shared)}
        if self.random.random() < 0.06:
            return {"gore": {level: self.value(param) for level in GORE_LEVELS}}
        return self.value(param)

    def value(self, param: Param) -> Any:
        choice = self.random.choice
        match param.type:
            case "quantity" | "integer":
                number = self._number(param)
                as_formula = param.expr and self.random.random() < 0.3
                return {"expr": self._formula(param), "else": number} if as_formula else number
            case "point":
                return [self._number(param), self._number(param)]
            case "record":
                return self._fields(param.fields)
            case "union":
                case = choice(list(param.variants))
                return self._fields(param.variants[case].params) | {param.tag: case}
            case "list" | "keyframes":
                return self._items(param)
            case "text":
                return self._text(param)
            case "reference":
                return choice(self._names(choice(param.to)) or [""])
            case "asset":
                return choice(param.to)
            case _:
                return choice(param.values or (_COLOURS if param.type == "colour" else (True, False)))

    def _number(self, param: Param) -> int | str:
        low, high = bounds(param)
        near = (0, 0, 1, -1, self.random.randint(-5000, 5000), self.random.randint(low, high))
        number = min(max(self.random.choice((low, low, high, high, *near)), low), high)
        return number if param.type == "integer" else format_stored_number(param, number)

    def _formula(self, param: Param) -> str:
        one = "1" if param.type == "integer" else format_quantity(1000, param.unit or "plain")
        factor = self.random.choice(("0", "32767", "-32767", "time / 1t", "(0.5s - time) / 1t", "1s / time"))
        return f"({one}) * ({factor})"

    def _text(self, param: Param) -> str:
        """Some texts name a block or a parameter, so half of them are words from the document."""
        block = self.random.choice(self.document["blocks"])
        word: str = self.random.choice([block["id"], *block.get("p", ())])
        return self.random.choice((word, (self.random.choice(_TEXTS) * _MAX_LENGTH)[: self._length(param)]))

    def _length(self, param: Param) -> int:
        fewest, most = param.min or 0, min(param.max or _MAX_LENGTH, _MAX_LENGTH)
        return min(self.random.choice((fewest, fewest, fewest + 1, fewest + 2, most)), most)

    def _fields(self, params: Mapping[str, Param]) -> dict[str, Any]:
        chosen = (each for each in params.values() if each.required or self.random.random() < 0.5)
        return {each.name: self.value(each) for each in chosen}

    def _items(self, param: Param) -> list[Any]:
        assert param.of is not None
        length = self._length(param)
        pool = [self.value(param.of) for _ in range(min(length, self.random.choice((1, 3, _MAX_LENGTH))))]
        items = [pool[index % len(pool)] for index in range(length)]
        if param.type == "list":
            return items
        start, step = self.random.choice((0, 0, 1, 600, 2**30)), self.random.choice((1, 1, 20, 10**6))
        return [
            {"at": f"{start + index * step}t", "value": item, "ease": self.random.choice(EASES)}
            for index, item in enumerate(items or [self.value(param.of)])
        ]

    def _shared(self) -> list[str]:
        """What `use` might name: a path, or an entry in a block's list."""
        blocks = self.document["blocks"]
        return [block["id"] for block in blocks if block["type"] == "path"] + [
            f"{block['id']}.{entry['name']}"
            for block in blocks
            for value in block.get("p", {}).values()
            for entry in (value if isinstance(value, list) else ())
            if isinstance(entry, dict) and "name" in entry
        ]

    def _names(self, target: str) -> list[str]:
        """A block's own id is among them, and so is that of any block that makes no sense there."""
        sort, _, which = target.partition(":")
        if sort == "builtin":
            return [f"builtin:{name}" for name in PROFILE.builtins[which]]
        if sort == "item":
            return [template(kind).item for kind in KINDS if kind == which]
        if sort == "joint":
            return PROFILE.joints
        blocks = self.document["blocks"] if sort == "block" else self.document["logic"]["nodes"]
        return [block["id"] for block in blocks if which in ("", block["type"])]
