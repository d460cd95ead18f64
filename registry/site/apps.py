"""What the site sets up once Django has loaded its apps."""

import logging
from importlib import import_module

from django.apps import AppConfig
from django.conf import settings
from django.core import checks
from django.db.backends.signals import connection_created


class SiteConfig(AppConfig):
    name = "registry.site"

    def ready(self) -> None:
        """Register the deployment check. In production, also set database time-outs and connect to Celery."""
        # These imports need the models, which are not loaded when Django imports this module.
        from registry.locks import set_postgres_timeouts
        from registry.site.safety import check_deployment

        # The steady time starts here, before any worker is forked, so a new worker does not believe a jump.
        import_module("registry.clock")
        checks.register(check_deployment, checks.Tags.security, deploy=True)
        logging.captureWarnings(settings.PACKHOUSE_PRODUCTION)
        if not settings.PACKHOUSE_PRODUCTION:
            return
        connection_created.connect(set_postgres_timeouts)
        if settings.PACKHOUSE_BROKER_URL:
            # Importing this module makes `registry.jobs.nudge` send a message to the workers.
            import_module("registry.site.celery")
