"""Each module here has a `run()` that measures one thing, beside its peers, and yields rows."""
