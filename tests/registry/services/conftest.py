import os

import pytest

from tests.drills.bucket import AWS_ENVIRONMENT


@pytest.fixture(scope="module", autouse=True)
def _dummy_aws_credentials():
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        for name, value in AWS_ENVIRONMENT.items():
            patch.setenv(name, value)
        yield
