"""Settings for the site: its address, apps, middleware and log."""

import secrets
from urllib.parse import urlsplit

from registry.site.settings.dashboard import DASHBOARD_APPS, DASHBOARD_MIDDLEWARE
from registry.site.settings.environment import DATA, PRODUCTION, env


def _embedded_secret() -> str:
    """Return the secret key that `packhouse up` wrote, or a temporary key if it has not written one yet.

    A temporary key does no harm, because there are no sessions before the first start.
    """
    file = DATA / "secret"
    if file.is_file():
        return file.read_text(encoding="ascii")
    return secrets.token_urlsafe(50)


# Django raises an error when an empty SECRET_KEY is read. So the check for a missing key reads this setting.
PACKHOUSE_SECRET_KEY: str = env.str("SECRET_KEY", "") if PRODUCTION else _embedded_secret()
SECRET_KEY = PACKHOUSE_SECRET_KEY or secrets.token_urlsafe(50)
PACKHOUSE_SECOND_FACTOR: bool = env.bool("SECOND_FACTOR", PRODUCTION)
DEBUG: bool = env.bool("DEBUG", False)

PACKHOUSE_URL: str = env.str("URL", "http://127.0.0.1:8000").rstrip("/")
PACKHOUSE_CDN_URL: str = env.str("CDN_URL", "" if PRODUCTION else f"{PACKHOUSE_URL}/cdn").rstrip("/")
ALLOWED_HOSTS = [urlsplit(PACKHOUSE_URL).hostname or "", "127.0.0.1", "localhost"]

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "registry",
    "registry.site",
    *DASHBOARD_APPS,
]
MIDDLEWARE = [
    "registry.site.middleware.client_address",
    "registry.site.middleware.log_requests",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "dashboard.repeats.answer_forms_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    *DASHBOARD_MIDDLEWARE,
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["dashboard.templatetags.form_fields"],
        },
    }
]
ROOT_URLCONF = "registry.site.urls"
AUTH_USER_MODEL = "registry.Person"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]

# The few static files are served from the package, so there is no step that collects them.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

TIME_ZONE = "UTC"
USE_I18N = False

# How many proxies stand in front, each adding to X-Forwarded-For. Lock-outs and rate limits use that address.
PACKHOUSE_PROXIES: int = env.number("PROXIES", default=1 if PRODUCTION else 0, minimum=0, maximum=10)
if PRODUCTION:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SESSION_COOKIE_SECURE = True
    CSRF_COOKIE_SECURE = True
    # A supervisor sends its health checks straight to the process, without HTTPS.
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz)$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    SECURE_HSTS_PRELOAD = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"},
        "json": {"()": "registry.site.logs.JsonLines"},
    },
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "json" if PRODUCTION else "plain"}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "registry": {"level": env.str("LOG_LEVEL", "INFO" if PRODUCTION else "WARNING").upper()},
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
