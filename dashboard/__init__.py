"""The web pages that approvers and admins use.

The views are thin. Each rule is in the registry, and raises `Refusal` when it does not allow a request.
"""
