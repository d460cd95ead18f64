import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('registry', '0007_limits'),
    ]

    operations = [
        migrations.AddField(
            model_name='channel',
            name='patches',
            field=models.JSONField(db_default={}, default=dict),
        ),
        migrations.AddField(
            model_name='offer',
            name='patched',
            field=models.BooleanField(db_default=False, db_index=True, default=False),
        ),
        migrations.CreateModel(
            name='PackPatch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('platform', models.TextField()),
                ('download_bytes', models.PositiveIntegerField()),
                ('ready', models.BooleanField(default=False)),
                ('base', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='registry.revision')),
                ('file', models.ForeignKey(db_constraint=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='registry.cdnfile')),
                ('offer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='patches', to='registry.offer')),
                ('result', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to='registry.revision')),
            ],
            options={
                'verbose_name_plural': 'pack patches',
                'ordering': ['id'],
            },
        ),
    ]
