"""The registry: it receives packs, applies the release rules, and derives the CDN from its database."""
