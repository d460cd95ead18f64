"""Draws a value for any parameter from its declaration, as an author would write it.

Most values are near enough, soon enough and slow enough to matter in a short run. A few are at a bound.
"""

from packs.documents.compiler.formulas.units import Dimension
from packs.documents.compiler.scalars import format_stored_number
from packs.engine.specs import GORE_LEVELS, bounds, to_stored_units
from packs.model.formula import OPERATIONS

# The usual range of each unit, in stored units.
_USUAL = {
    "time": (0, 30),
    "length": (-2500, 2500),
    "length/s": (-9000, 9000),
    "angle": (-40_000, 40_000),
    "angle/s": (-70_000, 70_000),
    "plain": (-15_000, 15_000),
    None: (-3, 9),
}
_ANY_OTHER_UNIT = (-20_000, 20_000)
# The parameters of a map that are places in it, and not sizes or offsets.
_ACROSS = ("x", "x0", "x1")
_UP = ("y0", "y1", "to")
_PLACES = ("at", "from", "to", "pivot", "points", "centre")
_NAMES = ("one", "two", "three")
_TEXTS = ("Hello there", "GO!", "a", "Été à 世界 😀")
_MAX_ITEMS = 4
# The rows of a tile layer may be longer than those of `map.tiles`.
_WIDEST_GRID = 256


class RandomValues:
    """Draws the values of one document. `specs` holds its blocks' and nodes' specs, by id."""

    def __init__(self, rng, profile, kind, specs, *, extreme_share):
        self.rng = rng
        self.profile = profile
        self.kind = kind
        self.specs = specs
        self.extreme_share = extreme_share
        # The point of a map around which places are drawn.
        self.near = None

    def fields(self, params, effect, relations=()):
        """Return a value for each required parameter, and for most of the others."""
        values = {}
        for name, param in params.items():
            if param.required or self.rng.random() < 0.6:
                values[name] = self.value(param, param.effect or effect, name)
        for low, sign, high in relations:
            if sign in (">", ">="):
                low, high = high, low
            if isinstance(values.get(low), str) and isinstance(values.get(high), str) and params[low].unit:
                values[low], values[high] = sorted(
                    (values[low], values[high]), key=lambda text: to_stored_units(params[low], text)
                )
        return values

    def value(self, param, effect, name):
        rng = self.rng
        match param.type:
            case "quantity" | "integer":
                number = self._number(param, self._origin_of(param, name))
                if param.expr and rng.random() < 0.35:
                    return {"expr": self._formula(param, effect), "else": number}
                return number
            case "point":
                origin = self.near if self.near and name in _PLACES else (0, 0)
                return [self._number(param, along) for along in origin]
            case "record":
                return self.fields(param.fields, effect, param.relations)
            case "union":
                case = rng.choice(list(param.variants))
                variant = param.variants[case]
                return self.fields(variant.params, effect, variant.relations) | {param.tag: case}
            case "list":
                return [self.value(param.of, effect, name) for _ in range(self._count(param))]
            case "keyframes":
                ticks = sorted(rng.sample(range(40), max(self._count(param), 1)))
                return [self.fields(param.fields, effect) | {"at": f"{tick}t"} for tick in ticks]
            case "text":
                return self._text(param, name)
            case "reference":
                return rng.choice(self._names(param, name) or ["nothing"])
            case "asset":
                return rng.choice(param.to)
            case "colour":
                return f"#{rng.getrandbits(24):06x}{rng.choice((255, rng.getrandbits(8))):02x}"
            case "bool":
                return rng.random() < 0.5
        return rng.choice(param.values)

    def by_gore(self, param, name):
        return {"gore": {level: self.value(param, "look", name) for level in GORE_LEVELS}}

    def _origin_of(self, param, name):
        if self.near and param.unit == "length" and name in _ACROSS:
            return self.near[0]
        if self.near and param.unit == "length" and name in _UP:
            return self.near[1]
        return 0

    def _number(self, param, origin=0):
        low, high = bounds(param)
        if self.rng.random() < self.extreme_share:
            number = self.rng.choice((low, high, self.rng.randint(low, high)))
        else:
            least, most = _USUAL.get(param.unit, _ANY_OTHER_UNIT)
            start = min(max(origin + least, low), high)
            number = self.rng.randint(start, min(max(origin + most, start + most // 2), high))
        if param.grid is not None:
            number -= number % to_stored_units(param, param.grid)
        if param.type == "integer":
            return number
        return format_stored_number(param, number)

    def _count(self, param):
        low, high = bounds(param)
        return min(self.rng.randint(max(low, 1), max(low, _MAX_ITEMS)), high)

    def _text(self, param, name):
        if name == "rows" and param.max > _WIDEST_GRID:
            return " ".join(self.rng.choices((".", "0", "1h", "2dv"), k=90))
        if name == "rows":
            return "".join(self.rng.choices("##=/\\..", k=5))
        if name == "language":
            return self.rng.choice(("fr", "de", "ja"))
        if name == "text":
            return self.rng.choice(_TEXTS)
        return self.rng.choice(_NAMES)

    def _names(self, param, name):
        if self.kind == "map" and name in ("on", "parts"):
            return ["floor", *(id for id, spec in self.specs.items() if spec.type == "map.mover")]
        names = []
        for target in param.to:
            sort, _, which = target.partition(":")
            if sort == "builtin":
                names += [f"builtin:{name}" for name in self.profile.builtins[which]]
            elif sort == "item":
                names.append(f"{which}/pinned")
            elif sort == "joint":
                names += self.profile.joints
            else:
                names += [id for id, spec in self.specs.items() if which in ("", spec.type)]
        return names

    def _formula(self, param, effect):
        one = Dimension.from_unit(param.unit or "plain").example()
        scale = self.rng.choice(("0.03", "0.2", "1", "3"))
        return f"({self._plain_term(param, effect, depth=2)}) * {scale} * {one}"

    def _plain_term(self, param, effect, depth):
        """Return the text of a formula with no unit."""
        rng = self.rng
        if depth == 0:
            if rng.random() < 0.6:
                return self._input(param, effect)
            return rng.choice((f"{rng.uniform(-3, 3):.3f}", "0", "2", "32767", "-32767", "0.37", "-1.3"))
        operation = rng.choice(list(OPERATIONS))
        operands = []
        for _ in range(OPERATIONS[operation].operand_count):
            operands.append(self._plain_term(param, effect, rng.randrange(depth)))
        symbol = {"add": "+", "sub": "-", "mul": "*", "div": "/"}.get(operation)
        if symbol:
            return f"({operands[0]} {symbol} {operands[1]})"
        return f"{operation}({', '.join(operands)})"

    def _input(self, param, effect):
        """Return one of the inputs that a parameter may read, divided by its unit."""
        choices = []
        for name, declared in self.profile.section("inputs")[self.kind].items():
            if declared.get("effect", effect) != effect or (param.inputs and name not in param.inputs):
                continue
            ids = self._ids_having(declared.get("having"))
            if declared.get("ids") and ids:
                name += f"({', '.join(self.rng.choices(ids, k=declared['ids']))})"
            elif declared.get("ids"):
                continue
            choices.append(f"({name} / ({Dimension.from_unit(declared['unit']).example()}))")
        return self.rng.choice(choices)

    def _ids_having(self, behaviours):
        ids = []
        for id, spec in self.specs.items():
            if not behaviours or any(binding.use in behaviours for binding in spec.behaviours):
                ids.append(id)
        return ids
