"""The publisher, which makes the CDN match the database.

Whatever writes to the CDN holds `publisher_lock`, except `registry.patching`, which writes only its own files.

| Module | What it answers |
|---|---|
| `publisher` | In what order is a change published? Start here. |
| `kills_to_cdn` | How does a kill reach the CDN? |
| `read_cdn_heads` | What is on the CDN now? Is the database a restored backup? |
| `lists` | How is a channel's content list brought up to date? |
| `entries` | How do an item's offers become a list entry and signed envelopes? |
| `heads` | How is a head signed and swapped in? |
| `patch_names` | Which patches do a head and an offer name? |
| `roots` | How is a new root installed? |
| `files` | How is an immutable file uploaded or removed? |
| `purging` | How are caches told to forget a file? |
| `referenced_files` | Which files does a list lead to? |
| `garbage_collection` | When is an unused file deleted? |
| `verifying` | Does the CDN match the database, and how is it repaired? |
| `reconciling` | How does the freeze after a restored backup end? |
| `reach` | How is an offer in the database compared with one on the CDN? |
"""
