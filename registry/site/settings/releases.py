"""The release rules that a studio may tune."""

from registry.site.settings.environment import env

# How many different approvers a release needs.
PACKHOUSE_APPROVALS: int = env.int("APPROVALS", 1)

# Load reports hold a rollout at this many failures since the last resume, if the failure rate is also over
# HOLD_RATE with this confidence.
PACKHOUSE_HOLD_FAILURES: int = env.int("HOLD_FAILURES", 5)
PACKHOUSE_HOLD_RATE: float = env.float("HOLD_RATE", 0.02)
PACKHOUSE_HOLD_CONFIDENCE: float = env.float("HOLD_CONFIDENCE", 0.99)
# From one address. It is generous because a mobile carrier puts many phones behind each.
PACKHOUSE_REPORTS_PER_MINUTE: int = env.int("REPORTS_PER_MINUTE", 600)

PACKHOUSE_WEBHOOK_URL: str = env.str("WEBHOOK_URL", "")
PACKHOUSE_WEBHOOK_SECRET: str = env.str("WEBHOOK_SECRET", "")
# How long a channel may stay behind the database before people are told.
PACKHOUSE_STUCK_SECONDS: int = env.int("STUCK_SECONDS", 300)
