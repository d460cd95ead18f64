"""Fills in the folded title of each revision that exists."""

from typing import Any

from django.db import migrations

from registry.search_text import fold

_BATCH_SIZE = 500


def fold_titles(apps: Any, schema_editor: Any) -> None:
    """Set `folded_title` from `title` on every revision."""
    revision_model = apps.get_model("registry", "Revision")
    revisions = list(revision_model.objects.only("title"))
    for revision in revisions:
        revision.folded_title = fold(revision.title)
    revision_model.objects.bulk_update(revisions, ["folded_title"], batch_size=_BATCH_SIZE)


class Migration(migrations.Migration):
    dependencies = [("registry", "0005_senders_and_search")]

    operations = [migrations.RunPython(fold_titles, migrations.RunPython.noop)]
