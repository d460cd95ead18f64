"""A later profile only adds. So an unchanged source keeps its hash, and an old app never meets a new thing."""

from collections.abc import Iterator, Mapping
from typing import Any

from packs.base.findings import Finding
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec, Param, bounds


def removals(old: Profile, new: Profile) -> list[Finding]:
    """All that `new` takes away or changes, and all that it adds without a `since` above the old `api`."""
    return list(dict.fromkeys(_Comparison(old, new).findings()))


class _Comparison:
    def __init__(self, old: Profile, new: Profile) -> None:
        self.old, self.new = old, new

    def findings(self) -> Iterator[Finding]:
        old, new = self.old, self.new
        for name, before, after in (
            ("api", old.api, new.api),
            ("simVersion", old.sim_version, new.sim_version),
        ):
            if after < before:
                yield _changed(f"{name} falls from {before} to {after}")
        yield from (
            _changed(f"The platform {each} is gone") for each in old.platforms if each not in new.platforms
        )
        for group in {**old.builtins, **new.builtins}:
            yield from self.names(f"The built-in {group} ", *(_builtins(each, group) for each in (old, new)))
        for kind in {**old.section("inputs"), **new.section("inputs")}:
            yield from self.names(f"The {kind} input ", *(_inputs(each, kind) for each in (old, new)))
        for was, now in ((old.blocks, new.blocks), (old.nodes, new.nodes)):
            yield from self.names("", _sinces(was), _sinces(now))
            for type in (type for type in was if type in now):
                yield from self.block(was[type], now[type])

    def names(self, prefix: str, was: Mapping[str, int], now: Mapping[str, int]) -> Iterator[Finding]:
        """Each mapping holds the `since` of some things, by name."""
        for name, since in was.items():
            if name not in now:
                yield _changed(f"{prefix}{name} is gone")
            elif now[name] != since:
                yield _changed(f"{prefix}{name} changes its since from {since} to {now[name]}")
        for name in (name for name, since in now.items() if name not in was and since <= self.old.api):
            next_api = self.old.api + 1
            yield Finding(
                rule="profile-addition",
                found=f"{prefix}{name} is new, yet its since says that apps of api {self.old.api} have it",
                hint=f'Give it "since": {next_api}, and the profile an "api" of at least {next_api}.',
            )

    def block(self, was: BlockSpec, now: BlockSpec) -> Iterator[Finding]:
        if was.effect != now.effect or was.tag != now.tag or not set(was.kinds) <= set(now.kinds):
            yield _changed(f"{was.type} changes its effect or its tag, or leaves a kind")
        fewer = now.max_count is not None and (was.max_count is None or now.max_count < was.max_count)
        if now.min_count > was.min_count or fewer:
            yield _changed(f"{was.type} narrows how many a document has")
        yield from self.names(f"{was.type}: the mode ", _sinces(was.modes), _sinces(now.modes))
        pairs = [(mode, now.modes[name]) for name, mode in was.modes.items() if name in now.modes]
        for before, after in pairs or [(was, now)]:
            yield from self.names(f"{was.type}: the port ", _sinces(before.ports), _sinces(after.ports))
            for name, port in before.ports.items():
                kept = after.ports.get(name, port)
                if (port.direction, port.signal) != (kept.direction, kept.signal):
                    yield _changed(f"{was.type}: the port {name} changes its type")
            yield from self.fields(f"{was.type}: ", before.params, after.params, tag=was.tag)
            yield from _relations(f"{was.type}: ", before, after, before.params)

    def fields(
        self, prefix: str, was: Mapping[str, Param], now: Mapping[str, Param], *, tag: str | None = None
    ) -> Iterator[Finding]:
        yield from self.names(prefix, _sinces(was), _sinces(now))
        for name, param in now.items():
            if name not in was and param.required:
                yield _changed(f"{prefix}{name} is new and has no default")
            elif name in was and (name != tag or param.default != was[name].default):
                yield from self.param(prefix + name, was[name], param)

    def param(self, name: str, was: Param, now: Param) -> Iterator[Finding]:
        for key in ("type", "unit", "default", "effect", "tag"):
            if getattr(was, key) != getattr(now, key):
                yield _changed(f"{name} changes its {key} from {getattr(was, key)} to {getattr(now, key)}")
                return
        (least, most), (low, high) = bounds(was), bounds(now)
        narrower = (
            low > least,
            high < most,
            now.grid not in (None, was.grid),
            now.required > was.required,
            was.expr > now.expr,
            not set(was.to) <= set(now.to),
            now.inputs and not (was.inputs and set(was.inputs) <= set(now.inputs)),
        )
        if any(narrower):
            yield _changed(f"{name} accepts less than it did")
        elif was.expr and (least, most) != (low, high):
            yield _changed(f"{name} changes its bounds, which are packed with every formula for it")
        yield from self.names(f"{name}: the value ", _values(was), _values(now))
        yield from self.names(f"{name}: the variant ", _sinces(was.variants), _sinces(now.variants))
        yield from self.fields(f"{name}.", was.fields, now.fields)
        yield from _relations(f"{name}: ", was, now, was.fields)
        if was.type == "list" and was.of and now.of:
            yield from self.param(f"{name}[]", was.of, now.of)
        for case in (case for case in was.variants if case in now.variants):
            before, after = was.variants[case], now.variants[case]
            yield from self.fields(f"{name}.", before.params, after.params, tag=was.tag)
            yield from _relations(f"{name}: ", before, after, before.params)


def _changed(found: str) -> Finding:
    hint = "Keep it as it was, and add the new form beside it under another name."
    return Finding(rule="profile-removal", found=found, hint=hint)


def _relations(prefix: str, was: Any, now: Any, old_params: Mapping[str, Param]) -> Iterator[Finding]:
    for left, sign, right in now.relations:
        if (left, sign, right) not in was.relations and left in old_params and right in old_params:
            yield _changed(f"{prefix}the relation {left} {sign} {right} is new")


def _sinces(things: Mapping[str, Any]) -> dict[str, int]:
    return {name: each.since for name, each in things.items()}


def _values(param: Param) -> dict[str, int]:
    return {name: param.values_since.get(name, 1) for name in param.values}


def _builtins(profile: Profile, group: str) -> dict[str, int]:
    return {name: profile.builtins_since[group].get(name, 1) for name in profile.builtins.get(group, ())}


def _inputs(profile: Profile, kind: str) -> dict[str, int]:
    return {name: each.get("since", 1) for name, each in profile.section("inputs").get(kind, {}).items()}
