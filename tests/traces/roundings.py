"""Loads the runtime so that any one of its roundings can be changed while it runs."""

import ast
import math
import sys
from importlib.machinery import PathFinder, SourceFileLoader

_MODULES = (
    "packs.runtime",
    "packs.animation",
    "packs.base.fixed",
    "packs.base.trig",
    "packs.base.arctangent",
    "packs.model.formula",
)


def _toward_zero(a, b):
    if (a < 0) == (b < 0):
        return a // b
    return -(-a // b)


def _to_nearest(a, b):
    return _toward_zero(2 * a + (abs(b) if a >= 0 else -abs(b)), 2 * b)


_ROUNDINGS = {
    "floor_div": lambda a, b: a // b,
    "toward_zero": _toward_zero,
    "to_nearest": _to_nearest,
    "floor_mod": lambda a, b: a % b,
    "truncated_mod": lambda a, b: a - b * _toward_zero(a, b),
    "isqrt": math.isqrt,
    "nearest_sqrt": lambda a: (math.isqrt(4 * a) + 1) // 2,
}
# What each rounding that the runtime uses may be changed to.
OTHERS = {
    "floor_div": ("toward_zero", "to_nearest"),
    "toward_zero": ("floor_div", "to_nearest"),
    "to_nearest": ("floor_div", "toward_zero"),
    "floor_mod": ("truncated_mod",),
    "isqrt": ("nearest_sqrt",),
}
_OPERATORS = {ast.FloorDiv: "floor_div", ast.Mod: "floor_mod"}


class Roundings:
    """Every place where the runtime rounds. A mutant is a place, with another rounding for it.

    Call `install` before anything imports the runtime.
    """

    def __init__(self):
        # The rounding at each "module:line:column".
        self.places = {}
        # The mutant in force, or None.
        self.mutant = None
        # With no mutant in force: the places that have run, and the mutants that would have given another number.
        self.reached = set()
        self.differing = set()

    def install(self):
        sys.meta_path.insert(0, self)

    def find_spec(self, name, path, target=None):
        if not name.startswith(_MODULES):
            return None
        spec = PathFinder.find_spec(name, path)
        spec.loader = _Loader(name, spec.origin, self)
        return spec

    def round(self, place, original, *operands):
        if self.mutant and self.mutant[0] == place:
            return _ROUNDINGS[self.mutant[1]](*operands)
        result = original(*operands)
        if not self.mutant:
            self.reached.add(place)
            for other in OTHERS[self.places[place]]:
                if _ROUNDINGS[other](*operands) != result:
                    self.differing.add((place, other))
        return result


class _Loader(SourceFileLoader):
    def __init__(self, name, path, roundings):
        super().__init__(name, path)
        self._roundings = roundings

    def exec_module(self, module):
        tree = _Rewriter(self.name, self._roundings.places).visit(ast.parse(self.get_data(self.path)))
        vars(module).update(_round_at=self._roundings.round, _roundings=_ROUNDINGS)
        exec(compile(ast.fix_missing_locations(tree), self.path, "exec"), vars(module))


class _Rewriter(ast.NodeTransformer):
    """Sends each rounding through `Roundings.round`."""

    def __init__(self, module_name, places):
        self._module_name = module_name
        self._places = places

    def visit_BinOp(self, node):
        self.generic_visit(node)
        rounding = _OPERATORS.get(type(node.op))
        if rounding is None:
            return node
        original = ast.parse(f"_roundings[{rounding!r}]", mode="eval").body
        return self._call(node, rounding, original, [node.left, node.right])

    def visit_AugAssign(self, node):
        if type(node.op) not in _OPERATORS:
            return self.generic_visit(node)
        old_value = ast.parse(ast.unparse(node.target), mode="eval").body
        new_value = ast.copy_location(ast.BinOp(old_value, node.op, node.value), node)
        return ast.copy_location(ast.Assign([node.target], self.visit(new_value)), node)

    def visit_Call(self, node):
        self.generic_visit(node)
        name = ast.unparse(node.func).rpartition(".")[2]
        if name not in OTHERS:
            return node
        return self._call(node, name, node.func, node.args)

    def _call(self, node, rounding, original, operands):
        place = f"{self._module_name}:{node.end_lineno}:{node.end_col_offset}"
        self._places[place] = rounding
        call = ast.Call(ast.Name("_round_at", ast.Load()), [ast.Constant(place), original, *operands], [])
        return ast.copy_location(call, node)
