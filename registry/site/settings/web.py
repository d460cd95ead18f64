"""The site: its address, apps and middleware."""

import secrets
from urllib.parse import urlsplit

from registry.site.settings.dashboard import DASHBOARD_APPS, DASHBOARD_CONTEXT, DASHBOARD_MIDDLEWARE
from registry.site.settings.environment import DATA, PRODUCTION, env


def _embedded_secret() -> str:
    """`packhouse up` writes the secret. Until it has, no session exists for a passing one to lose."""
    file = DATA / "secret"
    return file.read_text(encoding="ascii") if file.is_file() else secrets.token_urlsafe(50)


SECRET_KEY: str = env.str("SECRET_KEY", "") if PRODUCTION else _embedded_secret()
DEBUG: bool = env.bool("DEBUG", False)

PACKHOUSE_URL: str = env.str("URL", "http://127.0.0.1:8000").rstrip("/")
PACKHOUSE_CDN_URL: str = env.str("CDN_URL", f"{PACKHOUSE_URL}/cdn").rstrip("/")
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
    *DASHBOARD_APPS,
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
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
                *DASHBOARD_CONTEXT,
            ]
        },
    }
]
ROOT_URLCONF = "registry.site.urls"
WSGI_APPLICATION = "registry.site.wsgi.application"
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

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "waitress.queue": {"level": "ERROR"}},
}
