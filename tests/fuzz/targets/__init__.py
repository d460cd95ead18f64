"""One module a target. Each has a `TARGET`, and for atheris `TRACED`: the modules whose branches guide it."""
