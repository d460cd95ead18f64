"""gunicorn's settings. Its own flags, such as --bind and --workers, override them."""

import os

wsgi_app = "registry.site.wsgi:application"
bind = "127.0.0.1:8000"
workers = int(os.environ.get("WEB_CONCURRENCY", 2))
threads = 4
# This is longer than Caddy keeps an idle connection, which is two minutes. If gunicorn closed one first, a POST
# that Caddy sent at that moment would get a 502.
keepalive = 130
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


def post_worker_init(worker: object) -> None:
    """Start the heartbeat in a worker that is ready for requests. Without one, no rollout widens by itself."""
    # This import needs the models, which are not loaded when gunicorn reads this file.
    from registry.releases.heartbeat import start_heartbeat

    start_heartbeat()
