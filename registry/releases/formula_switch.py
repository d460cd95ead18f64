"""The formulas switch. While it is off, every phone uses each formula's `else` value."""

from packs.base.findings import Finding
from registry.audit import record_event
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import Controls, Event
from registry.policy import Action, Principal, require
from registry.releases.guards import refuse_frozen, with_last_event
from registry.releases.publish_requests import request_new_heads
from registry.webhooks import notify


def switch_formulas(principal: Principal, *, on: bool) -> None:
    """Switch formulas on or off, on every channel.

    Raises `Conflict` if the switch is already that way, or if it would be switched on during a freeze.
    """
    require(principal, Action.SWITCH_FORMULAS)
    with release_lock():
        refuse_same_position(on=on)
        if on:
            refuse_frozen()
        apply_formula_switch(principal, on=on)


def refuse_same_position(*, on: bool) -> None:
    """Raise `Conflict` if the switch is already that way."""
    if Controls.current().formulas == on:
        switches = Event.objects.filter(action="formulas-switched")
        found = with_last_event(f"Formulas are already {_on_or_off(on)}", switches)
        raise Conflict(Finding(rule="formulas-unchanged", found=found, hint="There is no more to do."))


def apply_formula_switch(principal: Principal, *, on: bool) -> None:
    """Save the switch, and tell the publisher and the webhook. The caller holds the release lock."""
    Controls.objects.filter(id=Controls.current().id).update(formulas=on)
    request_new_heads()
    event = record_event(principal, "formulas-switched", f"switched formulas {_on_or_off(on)}", on=on)
    notify(event)


def _on_or_off(on: bool) -> str:
    return "on" if on else "off"
