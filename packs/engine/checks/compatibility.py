"""Checks that a new profile only adds to the old one.

Then an unchanged document keeps its pack hash, and an old app is never sent something that it does not know.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from packs.base.findings import Finding
from packs.engine.checks.bundles import compare_bundle_settings
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec, Param, Relation, bounds
from packs.engine.tables import is_table, key_column

# The attributes of a parameter that may never change.
_FIXED_ATTRIBUTES = ("type", "unit", "default", "effect", "tag")


def removals(old: Profile, new: Profile) -> list[Finding]:
    """Report all that `new` removes or changes, and all that it adds without a `since` above the old `api`."""
    # A wrong adoption would otherwise be reported once for each thing that the release added.
    adoption_findings = list(_compare_adoptions(old, new))
    if adoption_findings:
        return adoption_findings
    findings = _Comparison(old.api).compare_profiles(old, new)
    return list(dict.fromkeys(findings))


def _compare_adoptions(old: Profile, new: Profile) -> Iterator[Finding]:
    """Report each release that is no longer adopted at the same api, or is newly adopted at an old one."""
    for release, api in old.adopts.items():
        if new.adopts.get(release) != api:
            yield Finding(
                rule="profile-removal",
                found=f"Packs may use the additions of Packhouse {release} at api {api}, and this profile changes that",
                hint=f'Put "{release}": {api} in "adopts", and give the profile an "api" of at least {old.api}.',
            )
    next_api = old.api + 1
    for release, api in new.adopts.items():
        if release not in old.adopts and api < next_api:
            yield Finding(
                rule="profile-addition",
                found=f"Packhouse {release} is newly adopted at api {api}, but apps of api {old.api} lack it",
                hint=f'Put "{release}": {next_api} in "adopts", and give the profile an "api" of at least {next_api}.',
            )


class _Comparison:
    """Compares the old and the new form of each thing in a profile. A `prefix` is the start of a finding's text."""

    def __init__(self, old_api: int) -> None:
        self.old_api = old_api

    def compare_profiles(self, old: Profile, new: Profile) -> Iterator[Finding]:
        if new.api < old.api:
            yield _breaking_change(f"api falls from {old.api} to {new.api}")
        if new.sim_version < old.sim_version:
            yield _breaking_change(f"simVersion falls from {old.sim_version} to {new.sim_version}")
        for platform in old.platforms:
            if platform not in new.platforms:
                yield _breaking_change(f"The platform {platform} is gone")
        yield from compare_bundle_settings(old, new)

        for group in {**old.builtins, **new.builtins}:
            prefix = f"The built-in {group} "
            yield from self.compare_names(
                prefix, _since_by_builtin(old, group), _since_by_builtin(new, group)
            )
        for kind in {**old.section("inputs"), **new.section("inputs")}:
            prefix = f"The {kind} input "
            yield from self.compare_names(prefix, _since_by_input(old, kind), _since_by_input(new, kind))

        yield from self.compare_types(old.blocks, new.blocks)
        yield from self.compare_types(old.nodes, new.nodes)

    def compare_names(self, prefix: str, old: Mapping[str, int], new: Mapping[str, int]) -> Iterator[Finding]:
        """Report names that are gone, change their `since`, or are new with an old one. Both map name to `since`."""
        for name, since in old.items():
            if name not in new:
                yield _breaking_change(f"{prefix}{name} is gone")
            elif new[name] != since:
                yield _breaking_change(f"{prefix}{name} changes its since from {since} to {new[name]}")

        next_api = self.old_api + 1
        for name, since in new.items():
            if name not in old and since < next_api:
                yield Finding(
                    rule="profile-addition",
                    found=f"{prefix}{name} is new, yet its since says that apps of api {self.old_api} have it",
                    hint=f'Give it "since": {next_api}, and the profile an "api" of at least {next_api}.',
                )

    def compare_types(self, old: Mapping[str, BlockSpec], new: Mapping[str, BlockSpec]) -> Iterator[Finding]:
        """Compare all the block types, or all the node types, of two profiles."""
        yield from self.compare_names("", _since_by_name(old), _since_by_name(new))
        for block_type in old:
            if block_type in new:
                yield from self.compare_block(old[block_type], new[block_type])

    def compare_block(self, old: BlockSpec, new: BlockSpec) -> Iterator[Finding]:
        """Compare two versions of one block or node type, in each mode that both have."""
        leaves_a_kind = not set(old.kinds).issubset(new.kinds)
        if old.effect != new.effect or old.tag != new.tag or leaves_a_kind:
            yield _breaking_change(f"{old.type} changes its effect or its tag, or leaves a kind")
        if is_table(old) and is_table(new) and key_column(old) != key_column(new):
            yield _breaking_change(
                f"{old.type} no longer has its key, {key_column(old)}, as its first column"
            )
        if _narrows_count(old, new):
            yield _breaking_change(f"{old.type} narrows how many a document has")

        prefix = f"{old.type}: the mode "
        yield from self.compare_names(prefix, _since_by_name(old.modes), _since_by_name(new.modes))
        kept_modes = [name for name in old.modes if name in new.modes]
        for name in kept_modes:
            yield from self.compare_ports_and_params(old.modes[name], new.modes[name])
        if not kept_modes:
            yield from self.compare_ports_and_params(old, new)

    def compare_ports_and_params(self, old: BlockSpec, new: BlockSpec) -> Iterator[Finding]:
        """Compare the ports, parameters and relations of a block, or of one of its modes."""
        prefix = f"{old.type}: "
        yield from self.compare_names(
            f"{prefix}the port ", _since_by_name(old.ports), _since_by_name(new.ports)
        )
        for name, old_port in old.ports.items():
            if name not in new.ports:
                continue
            new_port = new.ports[name]
            if old_port.direction != new_port.direction or old_port.signal != new_port.signal:
                yield _breaking_change(f"{prefix}the port {name} changes its type")
        yield from self.compare_fields(prefix, old.params, new.params, tag=old.tag)
        yield from _find_new_relations(prefix, old.relations, new.relations, old.params)

    def compare_fields(
        self, prefix: str, old: Mapping[str, Param], new: Mapping[str, Param], *, tag: str | None = None
    ) -> Iterator[Finding]:
        """Compare the parameters of a block or a variant, or the fields of a record."""
        yield from self.compare_names(prefix, _since_by_name(old), _since_by_name(new))
        for name, new_param in new.items():
            if name not in old:
                if new_param.required:
                    yield _breaking_change(f"{prefix}{name} is new and has no default")
                continue
            # A tag's values are compared as modes or variants, so only a change of its default matters here.
            if name != tag or new_param.default != old[name].default:
                yield from self.compare_param(prefix + name, old[name], new_param)

    def compare_param(self, name: str, old: Param, new: Param) -> Iterator[Finding]:
        """Compare two versions of one parameter, at every depth. `name` is what the findings call it."""
        for attribute in _FIXED_ATTRIBUTES:
            old_value = getattr(old, attribute)
            new_value = getattr(new, attribute)
            if old_value != new_value:
                yield _breaking_change(f"{name} changes its {attribute} from {old_value} to {new_value}")
                return

        if _accepts_less(old, new):
            yield _breaking_change(f"{name} accepts less than it did")
        elif old.expr and bounds(old) != bounds(new):
            yield _breaking_change(f"{name} changes its bounds, which are packed with every formula for it")

        yield from self.compare_names(f"{name}: the value ", _since_by_value(old), _since_by_value(new))
        prefix = f"{name}: the variant "
        yield from self.compare_names(prefix, _since_by_name(old.variants), _since_by_name(new.variants))
        yield from self.compare_fields(f"{name}.", old.fields, new.fields)
        yield from _find_new_relations(f"{name}: ", old.relations, new.relations, old.fields)
        if old.type == "list" and old.of and new.of:
            yield from self.compare_param(f"{name}[]", old.of, new.of)
        yield from self.compare_variants(name, old, new)

    def compare_variants(self, name: str, old: Param, new: Param) -> Iterator[Finding]:
        """Compare the parameters and relations of each variant that both versions of a union have."""
        for case, old_variant in old.variants.items():
            if case not in new.variants:
                continue
            new_variant = new.variants[case]
            yield from self.compare_fields(f"{name}.", old_variant.params, new_variant.params, tag=old.tag)
            yield from _find_new_relations(
                f"{name}: ", old_variant.relations, new_variant.relations, old_variant.params
            )


def _narrows_count(old: BlockSpec, new: BlockSpec) -> bool:
    """Return whether a document now needs more blocks of this type, or may have fewer."""
    if new.min_count > old.min_count:
        return True
    if new.max_count is None:
        return False
    return old.max_count is None or new.max_count < old.max_count


def _accepts_less(old: Param, new: Param) -> bool:
    """Return whether something that an author could write for the old parameter is refused by the new one."""
    old_low, old_high = bounds(old)
    new_low, new_high = bounds(new)
    if new_low > old_low or new_high < old_high:
        return True
    if new.grid is not None and new.grid != old.grid:
        return True
    if new.required and not old.required:
        return True
    if old.expr and not new.expr:
        return True
    if not set(old.to).issubset(new.to):
        return True
    # A parameter that lists no inputs allows all of them.
    if not new.inputs:
        return False
    return not old.inputs or not set(old.inputs).issubset(new.inputs)


def _find_new_relations(
    prefix: str, old: Sequence[Relation], new: Sequence[Relation], old_params: Mapping[str, Param]
) -> Iterator[Finding]:
    """Report each new relation between two old parameters, because an old document may break it."""
    for relation in new:
        left, sign, right = relation
        if relation not in old and left in old_params and right in old_params:
            yield _breaking_change(f"{prefix}the relation {left} {sign} {right} is new")


def _breaking_change(found: str) -> Finding:
    """Return the finding for something that the new profile removes or changes."""
    hint = "Keep it as it was, and add the new form beside it under another name."
    return Finding(rule="profile-removal", found=found, hint=hint)


def _since_by_name(declarations: Mapping[str, Any]) -> dict[str, int]:
    """Return the `since` of each block, mode, port, parameter or variant."""
    return {name: declaration.since for name, declaration in declarations.items()}


def _since_by_value(param: Param) -> dict[str, int]:
    """Return the `since` of each value of an enum."""
    return {value: param.values_since.get(value, 1) for value in param.values}


def _since_by_builtin(profile: Profile, group: str) -> dict[str, int]:
    """Return the `since` of each built-in name in a group."""
    return {name: profile.builtins_since[group].get(name, 1) for name in profile.builtins.get(group, ())}


def _since_by_input(profile: Profile, kind: str) -> dict[str, int]:
    """Return the `since` of each formula input that a kind of document has."""
    inputs = profile.section("inputs").get(kind, {})
    return {name: declared.get("since", 1) for name, declared in inputs.items()}
