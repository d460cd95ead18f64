"""Runs the scenarios of a data document. They can only read cells, and time changes nothing."""

from typing import Self

from packs.base.hints import choose, quoted
from packs.engine.tables import columns_of
from packs.model.content import Content
from packs.model.tables import rows_by_key, tables_of
from packs.playtest.scenarios import Reading
from packs.playtest.script import Actions, Command, mistake


class TableScenarioHost:
    """The tables of one document. Since they never change, it is also its own run."""

    def __init__(self, content: Content) -> None:
        self.actions: Actions = {}
        self._columns = {table.id: columns_of(table.spec) for table in tables_of(content)}
        self._rows = {table.id: rows_by_key(table) for table in tables_of(content)}

    def stage(self, ticks: int) -> Self:
        return self

    def run_to(self, tick: int) -> None:
        """Do nothing, since a table is the same at every tick."""

    def act(self, command: Command) -> None:
        raise mistake(f"A table cannot {command.action}", "Use only get.")

    def read(self, target: str) -> Reading:
        """Return the cell named "TABLE.KEY.COLUMN". Raises a Refusal if there is none, or it has parts."""
        table, _, cell = target.partition(".")
        key, _, column = cell.rpartition(".")
        if table not in self._rows:
            raise mistake(f"No table is called {quoted(table)}", choose(table, self._rows))
        if key not in self._rows[table]:
            hint = f"Write TABLE.KEY.COLUMN, with a row's key. {choose(key, self._rows[table])}"
            raise mistake(f"{table} has no row {quoted(key)}", hint)
        columns = self._columns[table]
        if column not in columns:
            raise mistake(f"{table} has no column {quoted(column)}", choose(column, columns))
        value = self._rows[table][key][column]
        if value is None:
            return Reading("none")
        if not isinstance(value, int | str):
            raise mistake(f"{target} has several parts", "Get a number, a flag or a text.")
        return Reading(value, columns[column].unit)

    def timing(self, target: str) -> str:
        return "A cell is the same at every time."
