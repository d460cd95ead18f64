"""`packhouse demo`: one map's whole life, over real HTTP, as an agent, an approver and phones would see it.

`make game` runs the sample game against the same throw-away registry.
"""
