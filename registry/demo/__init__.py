"""`packhouse demo`: the whole job, over real HTTP, as an agent, an approver and phones would do it."""
