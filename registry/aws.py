"""Client settings for AWS and for storage services with the same API.

Timeouts are short and retries are few, because the publisher's timer tries again anyway.
"""

from botocore.config import Config

SHORT_TIMEOUTS = Config(
    connect_timeout=3, read_timeout=10, retries={"mode": "standard", "total_max_attempts": 3}
)
