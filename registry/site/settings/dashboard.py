"""Sign-in, and what the dashboard adds to the site."""

DASHBOARD_APPS: list[str] = []
DASHBOARD_MIDDLEWARE: list[str] = []
DASHBOARD_CONTEXT: list[str] = []
