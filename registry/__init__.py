"""The registry: takes packs in, holds the release rules, and derives the CDN from its database."""
