"""The C# phone opens each release's CDN files and stores."""

from functools import partial

import pytest

from tests.compatibility.test_stored_phones import *  # noqa: F403
from tests.csharp.phone import CSharpPhone


@pytest.fixture
def phone_class(driver):
    return partial(CSharpPhone, driver)
