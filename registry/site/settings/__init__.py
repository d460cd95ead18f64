"""Every setting comes from the environment, and reading them changes nothing on disk."""

import django_stubs_ext

from registry.site.settings.api import *  # noqa: F403
from registry.site.settings.dashboard import *  # noqa: F403
from registry.site.settings.releases import *  # noqa: F403
from registry.site.settings.services import *  # noqa: F403
from registry.site.settings.web import *  # noqa: F403

# Lets annotations such as `ModelForm[Person]` be evaluated.
django_stubs_ext.monkeypatch()
