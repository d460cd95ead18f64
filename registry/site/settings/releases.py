"""The release rules that a studio may tune."""

from registry.site.settings.environment import env

# How many different approvers a release needs.
PACKHOUSE_APPROVALS: int = env.number("APPROVALS", 1, 1, 100)

# Load reports hold a rollout at this many failures since the last resume, if the failure rate is also over
# HOLD_RATE with this confidence.
PACKHOUSE_HOLD_FAILURES: int = env.number("HOLD_FAILURES", 5, 1, 10**9)
PACKHOUSE_HOLD_RATE: float = env.number("HOLD_RATE", 0.02, 0.0, 0.99)
PACKHOUSE_HOLD_CONFIDENCE: float = env.number("HOLD_CONFIDENCE", 0.99, 0.5, 0.999999)
# From one address. It is generous because a mobile carrier puts many phones behind each.
PACKHOUSE_REPORTS_PER_MINUTE: int = env.number("REPORTS_PER_MINUTE", 600, 1, 10**9)

PACKHOUSE_WEBHOOK_URL: str = env.str("WEBHOOK_URL", "")
PACKHOUSE_WEBHOOK_SECRET: str = env.str("WEBHOOK_SECRET", "")
# How long a channel may stay behind the database before people are told.
PACKHOUSE_STUCK_SECONDS: int = env.number("STUCK_SECONDS", 300, 1, 10**9)
