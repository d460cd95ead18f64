from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("registry", "0009_limited_releases"),
    ]

    operations = [
        migrations.AddField(
            model_name="notice",
            name="after_published",
            field=models.BigIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="person",
            name="time_zone",
            field=models.CharField(blank=True, db_default="", default="", max_length=64),
        ),
    ]
