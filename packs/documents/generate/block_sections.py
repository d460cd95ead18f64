"""Gathers what the block reference says about one block, before it is written as Markdown or plain text."""

import json
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from packs.base.jsonc.edit_tree import Tree
from packs.documents.edit.pretty_print import lay_out
from packs.documents.generate.examples import example_block
from packs.engine.param_help import describe
from packs.engine.specs import TIERS, BlockSpec, Param

_EFFECT_IN_WORDS = {"sim": "changes play", "look": "changes only the look"}
_STATUS_IN_WORDS = {
    "simulated": "simulated",
    "drawn": "drawn in previews",
    "checked-only": "checked, but not modelled",
}


class ParamRow(NamedTuple):
    """One row of a table of parameters."""

    name: str
    takes: str
    default: str
    help: str


class PortRow(NamedTuple):
    """One row of a table of ports."""

    name: str
    direction: str
    signal: str
    help: str


class Section(NamedTuple):
    """The reference for a block, or for what one of its modes adds to it."""

    title: str
    spec: BlockSpec
    facts: str
    params: list[ParamRow]
    ports: list[PortRow]


def block_sections(spec: BlockSpec) -> Iterator[Section]:
    """Yield the section of a block, and then one for each of its modes."""
    facts = [f"For: {', '.join(spec.kinds)}", _EFFECT_IN_WORDS[spec.effect], _STATUS_IN_WORDS[spec.status]]
    if spec.min_count:
        facts.append(f"required (at least {spec.min_count})")
    if spec.max_count:
        facts.append(f"at most {spec.max_count} in a document")
    facts.extend(_cost_api_and_relations(spec, parent=None))
    yield Section(
        title=spec.type,
        spec=spec,
        facts="; ".join(facts) + ".",
        params=list(_param_rows(spec.params)),
        ports=_port_rows(spec, omit=()),
    )
    for name, mode in spec.modes.items():
        own_params = {key: param for key, param in mode.params.items() if key not in spec.params}
        facts = ["Also takes the common parameters", *_cost_api_and_relations(mode, parent=spec)]
        yield Section(
            title=f"{spec.type}, {spec.tag} {name}",
            spec=mode,
            facts="; ".join(facts) + ".",
            params=list(_param_rows(own_params)),
            ports=_port_rows(mode, omit=spec.ports),
        )


def example_text(spec: BlockSpec) -> str:
    """Return a block's example as formatted JSON. Its id is the last word of its type."""
    block_id = spec.type.rpartition(".")[2]
    return lay_out(Tree.holding(example_block(spec, block_id)))


def _cost_api_and_relations(spec: BlockSpec, parent: BlockSpec | None) -> Iterator[str]:
    """Yield a block's cost, first api and relations in words. For a mode, omit what its `parent` block has."""
    inherited_since = 1
    relations = spec.relations
    if parent is not None:
        inherited_since = parent.since
        relations = relations[len(parent.relations) :]
    if spec.cost and (parent is None or spec.cost != parent.cost):
        yield "cost " + "/".join(str(spec.cost[tier]) for tier in TIERS)
    if spec.since > inherited_since:
        yield f"since api {spec.since}"
    if relations:
        yield "needs " + ", ".join(f"`{' '.join(relation)}`" for relation in relations)


def _param_rows(params: Mapping[str, Param], prefix: str = "") -> Iterator[ParamRow]:
    """Yield a row for each parameter, followed by rows for the parameters inside it."""
    for name, param in params.items():
        yield ParamRow(prefix + name, describe(param), _default_in_words(param), _help_with_notes(param))
        yield from _inner_param_rows(param, prefix + name)


def _inner_param_rows(param: Param, name: str) -> Iterator[ParamRow]:
    """Yield rows for the fields inside a list's items, a track's values, a record or a union."""
    if param.of and param.type == "list":
        yield from _inner_param_rows(param.of, f"{name}[]")
    elif param.of:
        yield from _inner_param_rows(param.of, f"{name}[].value")
    else:
        yield from _param_rows(param.fields, f"{name}.")
        for variant_name, variant in param.variants.items():
            fields = {key: field for key, field in variant.params.items() if key != param.tag}
            yield from _param_rows(fields, f"{name}({variant_name}).")


def _default_in_words(param: Param) -> str:
    """Return a parameter's default as JSON, or else "required" or "optional"."""
    if param.default is not None:
        return json.dumps(param.default, ensure_ascii=False)
    if param.required:
        return "required"
    return "optional"


def _help_with_notes(param: Param) -> str:
    """Return a parameter's help, followed by notes on formulas, its effect and its first api."""
    sentences = []
    if param.help:
        sentences.append(param.help)
    if param.expr:
        sentences.append("Takes a formula.")
    if param.effect == "look":
        sentences.append("Look only.")
    if param.since > 1:
        sentences.append(f"Since api {param.since}.")
    return " ".join(sentences)


def _port_rows(spec: BlockSpec, omit: Collection[str]) -> list[PortRow]:
    """Return a row for each of a block's ports, except those named in `omit`."""
    rows = []
    for name, port in spec.ports.items():
        if name not in omit:
            rows.append(PortRow(name, port.direction, port.signal, port.help))
    return rows
