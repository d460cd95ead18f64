from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def rewrite_oversized_pages(apps: Any, schema_editor: Any) -> None:
    """Ask the publisher to write again each page that is larger than a phone accepts."""
    channels = apps.get_model('registry', 'Channel').objects
    slots = apps.get_model('registry', 'Slot').objects
    for page in apps.get_model('registry', 'Page').objects.filter(size__gt=16 * 1024 * 1024):
        channel = channels.get(name=page.channel)
        channel.wanted += 1
        channel.save(update_fields=['wanted'])
        slots.filter(channel=page.channel, page=page.number).update(wanted=channel.wanted)


class Migration(migrations.Migration):

    dependencies = [
        ('registry', '0006_fold_titles'),
    ]

    operations = [
        migrations.CreateModel(
            name='Usage',
            fields=[
                ('author', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='usage', serialize=False, to='registry.author')),
                ('day', models.DateField(null=True)),
                ('uploaded_bytes', models.BigIntegerField(default=0)),
                ('submissions', models.BigIntegerField(default=0)),
                ('check_turn', models.BigIntegerField(default=0)),
                ('preview_turn', models.BigIntegerField(default=0)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name='page',
            name='one_page_a_number',
        ),
        migrations.AddField(
            model_name='channel',
            name='measured',
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='channel',
            name='oversized_bytes',
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='page',
            name='part',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddConstraint(
            model_name='page',
            constraint=models.UniqueConstraint(fields=('channel', 'number', 'part'), name='one_file_a_part'),
        ),
        migrations.RunPython(rewrite_oversized_pages, migrations.RunPython.noop),
    ]
