"""The page of `studio edit` and `studio serve`, and the server on this machine that it talks to."""
