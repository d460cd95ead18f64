"""Django's settings. Every value that can change comes from the environment, and reading them writes no file."""

import django_stubs_ext

from registry.site.settings.api import *  # noqa: F403
from registry.site.settings.dashboard import *  # noqa: F403
from registry.site.settings.releases import *  # noqa: F403
from registry.site.settings.services import *  # noqa: F403
from registry.site.settings.web import *  # noqa: F403

# This lets Python evaluate annotations such as `ModelForm[Person]`.
django_stubs_ext.monkeypatch()
