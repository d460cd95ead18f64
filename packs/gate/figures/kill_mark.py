"""Checks that a film says when its kill is. The gate and `lint` both warn if it does not."""

from collections.abc import Iterator

from packs.base.findings import Finding
from packs.gate.report import Check
from packs.model.content import Content
from packs.runtime.variation import resolved_slots


def check_kill_mark(film: Content) -> Check:
    """Warn of a film that has no kill mark."""
    warnings = list(find_missing_kill_mark(film))
    if warnings:
        return Check.of("kill-mark", "No mark says when the kill is.", warnings=warnings)
    return Check.of("kill-mark", "A mark says when the kill is.")


def find_missing_kill_mark(content: Content) -> Iterator[Finding]:
    """Yield a finding if the content has a victim, and no mark whose event is "kill"."""
    roles = [slots["role"] for _, slots in resolved_slots(content, "actor")]
    events = [slots["event"] for _, slots in resolved_slots(content, "mark")]
    if "victim" in roles and "kill" not in events:
        yield Finding(
            rule="no-kill-mark",
            path="/blocks",
            found='No mark has the event "kill", so the game cannot tell when the victim dies',
            hint='Give the film.mark of the fatal blow "event": "kill", or add such a mark.',
        )
