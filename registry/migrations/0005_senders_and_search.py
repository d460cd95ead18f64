"""Records which token sent a submission, and each title as search compares it."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('registry', '0004_sent_forms'),
    ]

    operations = [
        migrations.AddField(
            model_name='revision',
            name='folded_title',
            field=models.TextField(default='', editable=False),
        ),
        migrations.AddField(
            model_name='submission',
            name='token',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='submissions', to='registry.token'),
        ),
    ]
