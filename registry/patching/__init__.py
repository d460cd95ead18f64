"""The patch job. It works after the publisher and without its lock, so it never holds up a kill or a release.

| Module | What it answers |
|---|---|
| `job` | In what order are patches made? Start here. |
| `lists` | Which patches do a head's content list and kill list get? |
| `packs` | Which patches does an offer get, and how does a kill during the upload end? |

The publisher names finished patches in its next head or list: see `registry.publishing.patch_names`.
"""
