from django.db import migrations, models
from django.utils import timezone


class Migration(migrations.Migration):
    dependencies = [("registry", "0002_append_only_audit_log")]
    operations = [
        migrations.AddField("controls", "collected", models.DateTimeField(default=timezone.now)),
        migrations.AlterField("submission", "source", models.CharField(db_index=True, max_length=64)),
    ]
