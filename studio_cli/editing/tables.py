"""Finds the table that `--table` means, in a document or in the profile."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.hints import listed, quoted
from packs.documents.compiler.blocks import slug
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec
from packs.engine.tables import is_table


class FoundTable(NamedTuple):
    """A table, and its place among a document's blocks."""

    id: str
    spec: BlockSpec
    position: int


def usual_table_id(spec: BlockSpec) -> str:
    """Return the id that a new table of this type gets: `weapons` for `data.weapons`."""
    return slug(spec.type.removeprefix("data."))


def tables_in(document: Any, profile: Profile) -> list[FoundTable]:
    """Return the tables in a document's JSON, which may have mistakes."""
    blocks = document.get("blocks")
    if not isinstance(blocks, list):
        return []
    tables = []
    for position, block in enumerate(blocks):
        if not isinstance(block, dict):
            continue
        spec = profile.blocks.get(str(block.get("type")))
        if spec and is_table(spec):
            tables.append(FoundTable(str(block.get("id")), spec, position))
    return tables


def declared_tables(profile: Profile) -> list[FoundTable]:
    """Return each type of table in the profile, as the one block of a new document."""
    return [FoundTable(usual_table_id(spec), spec, 0) for spec in profile.blocks.values() if is_table(spec)]


def choose_table(tables: Sequence[FoundTable], name: str | None) -> FoundTable:
    """Return the table with this id or type, or the only one if there is no name. Raises a Refusal otherwise."""
    if not tables:
        hint = "Only a data document has tables, of the types that `studio blocks --kind data` lists."
        raise Refusal(Finding(rule="unknown-table", found="There is no table", hint=hint))
    matches = [table for table in tables if name in (None, table.id, table.spec.type)]
    if len(matches) == 1:
        return matches[0]
    found = "There are several tables" if matches else f"No table is called {quoted(name)}"
    ids = listed(table.id for table in tables)
    raise Refusal(
        Finding(rule="unknown-table", found=found, allowed=ids, hint=f"Give --table one of: {ids}.")
    )
