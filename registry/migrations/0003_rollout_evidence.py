import datetime
import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.models import Max
from django.utils import timezone


def keep_time_in_stage(apps: Apps, schema_editor: object) -> None:
    """Give each running stage the time that it had counted when the registry was last known to be up.

    From here on a stage is measured by `Uptime`, which starts at zero.
    """
    signs_of_life = [
        apps.get_model("registry", "Event").objects.aggregate(last=Max("at"))["last"],
        apps.get_model("registry", "Head").objects.aggregate(last=Max("recorded"))["last"],
    ]
    minute = apps.get_model("registry", "Sender").objects.aggregate(last=Max("minute"))["last"]
    if minute:
        signs_of_life.append(datetime.datetime.fromtimestamp(minute * 60, datetime.UTC))
    for release in apps.get_model("registry", "Release").objects.exclude(counting=None):
        last_up = min(max(filter(None, [release.counting, *signs_of_life])), timezone.now())
        release.counted += max(last_up - release.counting, datetime.timedelta(0))
        release.save(update_fields=["counted"])


class Migration(migrations.Migration):

    dependencies = [
        ('registry', '0002_append_only_audit_log'),
    ]

    operations = [
        migrations.CreateModel(
            name='Uptime',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('total', models.DurationField(default=datetime.timedelta)),
            ],
        ),
        migrations.AddField(
            model_name='release',
            name='reported_failing',
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name='release',
            name='reports_overruled',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='release',
            name='uptime_at_start',
            field=models.DurationField(default=datetime.timedelta),
        ),
        migrations.CreateModel(
            name='SenderLoads',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('day', models.DateField(db_index=True)),
                ('resumes', models.PositiveIntegerField()),
                ('slot', models.PositiveIntegerField()),
                ('loads', models.IntegerField(default=0)),
                ('offer', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='registry.offer')),
            ],
            options={
                'verbose_name_plural': 'sender loads',
            },
        ),
        migrations.AddField(
            model_name='reporter',
            name='sender_loads',
            field=models.ForeignKey(blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='registry.senderloads'),
        ),
        migrations.AddConstraint(
            model_name='senderloads',
            constraint=models.UniqueConstraint(fields=('offer', 'day', 'resumes', 'slot'), name='one_sender_count_a_day'),
        ),
        migrations.RunPython(keep_time_in_stage, migrations.RunPython.noop),
    ]
