"""Settings for signing in, and the apps and middleware that the dashboard needs."""

from datetime import timedelta

DASHBOARD_APPS = [
    "dashboard",
    "axes",
    "django_otp",
    "django_otp.plugins.otp_static",
    "django_otp.plugins.otp_totp",
]
DASHBOARD_MIDDLEWARE = [
    "dashboard.middleware.content_security_policy",
    "dashboard.middleware.show_control_characters",
    "django_otp.middleware.OTPMiddleware",
    "axes.middleware.AxesMiddleware",
]

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
LOGIN_URL = "dashboard:login"
CSRF_FAILURE_VIEW = "dashboard.views.errors.csrf_failure"
CSRF_COOKIE_HTTPONLY = True
# This is long enough that an approver on call is still signed in when an alert comes at night.
SESSION_COOKIE_AGE = int(timedelta(days=7).total_seconds())

# A lock-out is for one name from one address, so that a stranger's guesses do not lock an approver out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_CALLABLE = "dashboard.views.errors.locked_out"
# django-axes stores the form of each failed attempt and logs who made it. It masks these fields. The username
# is among them because people sometimes type their password there.
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "password", "new_password", "again"]
AXES_DISABLE_ACCESS_LOG = True
AXES_VERBOSE = False

OTP_TOTP_ISSUER = "Packhouse"
