"""Production's web process: `gunicorn -c python:registry.site.gunicorn`."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "registry.site.settings")
application = get_wsgi_application()

from registry.site.safety import refuse_unsafe_start  # noqa: E402  It needs the models, loaded above.

refuse_unsafe_start()
