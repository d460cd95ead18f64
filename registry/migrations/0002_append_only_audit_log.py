"""The database itself refuses to change or delete an event.

SQLite alters a table by making it anew, without its triggers: a later migration of `Event` must add them again.
"""

from django.db import migrations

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


def add_triggers(apps, schema_editor):
    for statement in TRIGGERS[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("registry", "0001_initial")]
    operations = [migrations.RunPython(add_triggers, migrations.RunPython.noop)]
