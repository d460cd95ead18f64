"""The gate's check of a data document's tables. The compiler has already checked every cell and key."""

from packs.base.findings import Finding
from packs.base.hints import counted
from packs.engine.tables import ROWS
from packs.gate.report import Check, Row
from packs.model.content import Content
from packs.model.tables import tables_of


def check_tables(content: Content) -> Check:
    """Check that a data document has a table, and count the rows of each."""
    tables = tables_of(content)
    findings = []
    if not tables:
        hint = "Add one. `studio blocks --kind data` lists the types."
        findings.append(Finding(rule="missing-block", path="/blocks", found="It has no table", hint=hint))
    rows: list[Row] = [{"table": table.id, "rows": len(table.p[ROWS])} for table in tables]
    row_count = sum(len(table.p[ROWS]) for table in tables)
    summary = f"{counted(len(tables), 'table')} with {counted(row_count, 'row')}."
    return Check.of("tables", summary, findings, rows)
