from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('registry', '0003_rollout_evidence'),
    ]

    operations = [
        migrations.CreateModel(
            name='SentForm',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('answered', models.DateTimeField(db_index=True)),
                ('carried_out', models.BooleanField()),
                ('sealed_answer', models.TextField(blank=True)),
                ('repeat_until', models.DateTimeField()),
            ],
        ),
    ]
