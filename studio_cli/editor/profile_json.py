"""Describes a profile to the page: what the inspector, the palettes and the graph are made from."""

import json
from collections.abc import Mapping
from typing import Any

from packs.base.units import UNITS, suffixes
from packs.engine.kinds import KINDS
from packs.engine.param_help import describe, sample_json
from packs.engine.specs import BlockSpec, Param
from packs.engine.tables import is_table
from packs.engine.templates import find_templates
from packs.packing.profile_export import export_profile
from studio_cli.editor.calls import Call


def get_profile(call: Call) -> dict[str, Any]:
    """Return the profile of the document `file`, or of the folder: its export, with help and examples added."""
    name = call.get("file", str, "")
    workspace = call.folder.workspace(name)
    profile = workspace.profile
    opened_pack = call.session.opened_packs.get(name)
    if opened_pack and opened_pack.last_good:
        profile = opened_pack.last_good.loaded.content.profile
    described = export_profile(profile)
    for key, specs in (("blocks", profile.blocks), ("nodes", profile.nodes)):
        for spec in specs.values():
            _add_spec_help(described[key][spec.type], spec)
    described["units"] = {unit: suffixes(unit) for unit in UNITS}
    described["kinds"] = {}
    for kind in KINDS.values():
        templates = find_templates(kind.name, workspace.settings.profile)
        described["kinds"][kind.name] = {
            "noun": kind.noun,
            "folder": kind.folder,
            "templates": sorted(templates, key=lambda template: template != kind.default_template),
        }
    return described


def _add_spec_help(exported: dict[str, Any], spec: BlockSpec) -> None:
    """Add to an exported type of block what only authors need."""
    exported.update(type=spec.type, help=spec.help, example=spec.example, exampleWith=spec.example_with)
    exported.update(isTable=is_table(spec), tag=spec.tag)
    _add_params_help(exported["params"], spec.params)
    for port in exported["ports"]:
        port["help"] = spec.ports[port["name"]].help
    for name, mode in spec.modes.items():
        _add_spec_help(exported["modes"][name], mode)


def _add_params_help(exported: list[dict[str, Any]], params: Mapping[str, Param]) -> None:
    for each in exported:
        _add_param_help(each, params[each["name"]])


def _add_param_help(exported: dict[str, Any], param: Param) -> None:
    """Add to an exported parameter its help, and its default and an example as an author writes them."""
    exported.update(help=param.help, takes=describe(param), sample=json.loads(sample_json(param)))
    written = {"default": param.default, "min": param.min, "max": param.max, "grid": param.grid}
    exported["written"] = {key: value for key, value in written.items() if value is not None}
    if param.inputs:
        exported["inputs"] = list(param.inputs)
    if param.of:
        _add_param_help(exported["of"], param.of)
    if param.fields:
        _add_params_help(exported["fields"], param.fields)
    for name, variant in param.variants.items():
        _add_params_help(exported["variants"][name], variant.params)
