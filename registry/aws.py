"""How the registry calls AWS and stores like it: briefly, since the publisher's timer tries again anyway."""

from botocore.config import Config

QUICK = Config(connect_timeout=3, read_timeout=10, retries={"mode": "standard", "total_max_attempts": 3})
