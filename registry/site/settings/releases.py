"""The release rules that a studio may tune."""

from registry.site.settings.environment import env

# How many different approvers a release needs.
PACKHOUSE_APPROVALS: int = env.number("APPROVALS", default=1, minimum=1, maximum=100)

# A rollout is held when phones have reported HOLD_FAILURES failures since the last resume, and the failure rate
# is above HOLD_RATE with a confidence of HOLD_CONFIDENCE.
PACKHOUSE_HOLD_FAILURES: int = env.number("HOLD_FAILURES", default=5, minimum=1, maximum=10**9)
PACKHOUSE_HOLD_RATE: float = env.number("HOLD_RATE", default=0.02, minimum=0.0, maximum=0.99)
PACKHOUSE_HOLD_CONFIDENCE: float = env.number("HOLD_CONFIDENCE", default=0.99, minimum=0.5, maximum=0.999999)
# The limit on load reports from one address. It is high because a mobile carrier puts many phones behind each.
PACKHOUSE_REPORTS_PER_MINUTE: int = env.number("REPORTS_PER_MINUTE", default=600, minimum=1, maximum=10**9)

# Each author's quotas. They leave room for two of the largest releases there can be: 1,000 packs of 5 MB.
PACKHOUSE_UPLOAD_MEGABYTES_PER_DAY: int = env.number(
    "UPLOAD_MEGABYTES_PER_DAY", default=10_000, minimum=1, maximum=10**9
)
PACKHOUSE_SUBMISSIONS_PER_DAY: int = env.number(
    "SUBMISSIONS_PER_DAY", default=10_000, minimum=1, maximum=10**9
)
PACKHOUSE_QUEUED_SUBMISSIONS: int = env.number("QUEUED_SUBMISSIONS", default=2_000, minimum=1, maximum=10**9)

PACKHOUSE_WEBHOOK_URL: str = env.str("WEBHOOK_URL", "")
PACKHOUSE_WEBHOOK_SECRET: str = env.str("WEBHOOK_SECRET", "")
# How long a channel may stay behind the database before people are told.
PACKHOUSE_STUCK_SECONDS: int = env.number("STUCK_SECONDS", default=300, minimum=1, maximum=10**9)
