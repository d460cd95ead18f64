"""gunicorn's settings. Its own flags, such as --bind and --workers, override them."""

import os

wsgi_app = "registry.site.wsgi:application"
bind = "127.0.0.1:8000"
workers = int(os.environ.get("WEB_CONCURRENCY", 2))
threads = 4
# The master process loads the site. A refusal to start then ends gunicorn, and not one worker after another.
preload_app = True
control_socket_disable = True
logconfig_dict = {
    "formatters": {"json": {"()": "registry.site.logs.JsonLines"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    # The site logs each request itself, without its query or address.
    "loggers": {
        "gunicorn.error": {"level": "INFO", "propagate": True},
        "gunicorn.access": {"propagate": False},
    },
}
