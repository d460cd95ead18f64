"""People, authors and what they may use. Each function is one rule, with its audit event."""
