"""The release rules. Each rule is one function that takes the acting principal and runs under the release lock.

A function named `apply_…` is a step that several rules share. It checks nothing: its caller holds the lock and
has checked the principal. A function named `preview_…` returns what a rule would do, and changes nothing.
"""
