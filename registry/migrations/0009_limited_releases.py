import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('registry', '0008_patches'),
    ]

    operations = [
        migrations.CreateModel(
            name='ExtensionApproval',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('until', models.DateTimeField()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name='offer',
            name='one_rollout_an_item_and_api',
        ),
        migrations.AddField(
            model_name='offer',
            name='audience',
            field=models.JSONField(blank=True, db_default={}, default=dict),
        ),
        migrations.AddField(
            model_name='offer',
            name='limited',
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name='offer',
            name='preload_start',
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name='offer',
            name='until',
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name='release',
            name='audience',
            field=models.JSONField(blank=True, db_default={}, default=dict),
        ),
        migrations.AddField(
            model_name='release',
            name='ended',
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name='release',
            name='preload',
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name='release',
            name='until',
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name='offer',
            name='state',
            field=models.CharField(choices=[('scheduled', 'Scheduled'), ('rolling', 'Rolling'), ('held', 'Held'), ('full', 'Full'), ('superseded', 'Superseded'), ('withdrawn', 'Withdrawn'), ('ended', 'Ended')], max_length=12),
        ),
        migrations.AlterField(
            model_name='release',
            name='state',
            field=models.CharField(choices=[('waiting', 'Waiting'), ('rejected', 'Rejected'), ('closed', 'Closed'), ('scheduled', 'Scheduled'), ('rolling', 'Rolling'), ('held', 'Held'), ('full', 'Full'), ('superseded', 'Superseded'), ('withdrawn', 'Withdrawn'), ('ended', 'Ended')], db_index=True, default='waiting', max_length=12),
        ),
        migrations.AddConstraint(
            model_name='offer',
            constraint=models.UniqueConstraint(condition=models.Q(('limited', False), ('state__in', ['rolling', 'held'])), fields=('item', 'api'), name='one_rollout_an_item_and_api'),
        ),
        migrations.AddField(
            model_name='extensionapproval',
            name='person',
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name='extensionapproval',
            name='release',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='extension_approvals', to='registry.release'),
        ),
        migrations.AddConstraint(
            model_name='extensionapproval',
            constraint=models.UniqueConstraint(fields=('release', 'person'), name='one_extension_a_person'),
        ),
    ]
