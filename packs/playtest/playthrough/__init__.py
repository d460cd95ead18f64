"""Finds replays: buttons that take a real fighter from each spawn to the next, in the running map.

- `ring` plays the whole ring from the start of a match, and again after each of the `lasting_changes`.
- `journey` takes one fighter from a spawn to another, with errands to switches and help on plates.
- `search` finds the moves from one place to a `goal`, from the `proposals` that wait among its `candidates`.
  `attempts` tries each with time to spare.
- All of it runs in a `rehearsal`, which can go back in time. A `forecast` says which doors will stay shut.
"""
