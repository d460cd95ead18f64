import datetime
import django.db.models.deletion
from django.db import migrations, models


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
    ]
