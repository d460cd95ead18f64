"""`packhouse demo`: one map's whole life, over real HTTP, as an agent, an approver and phones would see it."""
