"""Exchanges a pack's texts with translators, and knows which translations have gone stale."""
