import logging
from importlib import import_module

from django.apps import AppConfig
from django.conf import settings
from django.core import checks
from django.db.backends.signals import connection_created


class SiteConfig(AppConfig):
    name = "registry.site"

    def ready(self) -> None:
        from registry.locks import set_postgres_timeouts
        from registry.site.safety import check_deployment

        checks.register(check_deployment, checks.Tags.security, deploy=True)
        logging.captureWarnings(settings.PACKHOUSE_PRODUCTION)
        if settings.PACKHOUSE_PRODUCTION:
            connection_created.connect(set_postgres_timeouts)
        if settings.PACKHOUSE_BROKER_URL and settings.PACKHOUSE_PRODUCTION:
            # From here on, a nudge is a message to the workers.
            import_module("registry.site.celery")
