"""Finds the moments of a map's match at which something first appears, goes or changes, and draws them.

`finding.find_moments` plays the map in each of `situations`, with `probes` on whatever can change.
"""

# Among a map's review pictures: the name of the account of its moments, which is JSON, and how the name of each
# moment's still starts.
ACCOUNT_NAME = "match"
STILL_PREFIX = "moment-"
