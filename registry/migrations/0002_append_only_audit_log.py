"""The database itself refuses to change or delete an event.

SQLite alters a table by making it anew, without its triggers: a later migration of `Event` must add them again.
"""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

MESSAGE = "the audit log is append-only"
TRIGGERS = {
    "sqlite": [
        f"CREATE TRIGGER IF NOT EXISTS event_no_{verb} BEFORE {verb} ON registry_event "
        f"BEGIN SELECT RAISE(ABORT, '{MESSAGE}'); END"
        for verb in ("update", "delete")
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION registry_event_refuse() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ BEGIN RAISE EXCEPTION '{MESSAGE}'; END $$",
        "CREATE OR REPLACE TRIGGER event_no_change BEFORE UPDATE OR DELETE ON registry_event "
        "FOR EACH ROW EXECUTE FUNCTION registry_event_refuse()",
    ],
}


def add_triggers(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for statement in TRIGGERS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("registry", "0001_initial")]
    operations = [migrations.RunPython(add_triggers, migrations.RunPython.noop)]
