"""The formulas switch. While it is off, every phone uses each formula's `else` value."""

from packs.base.findings import Finding
from registry.audit import record
from registry.errors import Conflict
from registry.locks import release_lock
from registry.models import Controls, Event
from registry.policy import Action, Principal, require
from registry.releases.guards import refuse_frozen
from registry.releases.publish_requests import change_heads
from registry.webhooks import notify


def switch_formulas(principal: Principal, *, on: bool) -> None:
    require(principal, Action.SWITCH_FORMULAS)
    with release_lock():
        if Controls.current().formulas == on:
            last = Event.objects.filter(action="formulas-switched").first()
            found = f"Formulas are already {_word(on)}" + (f" ({last})" if last else "")
            raise Conflict(Finding(rule="formulas-unchanged", found=found, hint="There is no more to do."))
        if on:
            refuse_frozen()
        set_formulas(principal, on=on)


def set_formulas(principal: Principal, *, on: bool) -> None:
    """The caller holds the lock."""
    Controls.objects.filter(id=Controls.current().id).update(formulas=on)
    change_heads()
    notify(record(principal, "formulas-switched", f"switched formulas {_word(on)}", on=on))


def _word(on: bool) -> str:
    return "on" if on else "off"
