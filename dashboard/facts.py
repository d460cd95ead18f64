"""What each form is bound to, as sentences. See `dashboard.stale_forms`.

A page gives these functions the values that it draws, as in `{% form_fields killing|facts_of_kill %}`. The form's
handler gives them fresh ones. A fact must not change with time alone, or with every report from a phone.
"""

from collections.abc import Iterable

from django_otp.plugins.otp_totp.models import TOTPDevice

from dashboard.formatting import format_reach
from packs.engine.profile import Profile
from packs.packing.hashes import profile_hash
from registry.access.people import roles_in_words
from registry.models import Author, AuthorKey, Event, Item, Offer, Person, Release
from registry.publishing.reconciling import Reconciliation
from registry.releases.cascade import Loss
from registry.releases.ending import preview_returns, valid_extension_approvals
from registry.releases.kills import KillEffects
from registry.releases.limits import Limits, format_time
from registry.releases.load_reports import Verdict, release_health
from registry.releases.rollback import Rollback

_SHORT_HASH_LENGTH = 16


def of_losses(losses: Iterable[Loss]) -> list[str]:
    """Return what leaves which channel, and what phones get in its place."""
    facts = []
    for loss in losses:
        offer = loss.offer
        # No phone is offered a pack that was superseded or has ended, so no page lists it.
        if offer.state in Offer.RETIRED:
            continue
        if offer.state == Offer.State.SCHEDULED:
            facts.append(f"{offer.revision} would not start on {offer.channel}.")
        elif loss.fallback is None:
            facts.append(f"{offer.revision} would leave {offer.channel}, with nothing to fall back to.")
        else:
            fallback = f"r{loss.fallback.number}"
            facts.append(f"{offer.revision} would leave {offer.channel}, and phones would get {fallback}.")
    return facts


def of_kill(killing: KillEffects) -> list[str]:
    """Return the packs that a kill takes, the offers that go, and the requests that it closes."""
    facts = [f"{revision} would be killed for good." for revision in killing.revisions]
    facts += of_losses(killing.losses)
    facts += sorted(f"The request “{request}” would be closed." for request in killing.requests)
    return facts


def of_rollback(rollback: Rollback) -> list[str]:
    """Return the offers that a list rollback withdraws, and the rollouts that it narrows."""
    facts = of_losses(rollback.losses)
    for narrowing in rollback.narrowings:
        reach = format_reach(narrowing.share, narrowing.release.for_whom)
        facts.append(f"“{narrowing.release}” would go back to {reach}, and be held.")
    return facts


def of_freeze(plan: Reconciliation) -> list[str]:
    """Return which freeze would end, and the kills that were learnt from the CDN during it."""
    facts = [f"Releases froze on {plan.recovery.found:%Y-%m-%d at %H:%M:%S} UTC."]
    for kill in (*plan.kills, *plan.discarded_kills):
        facts.append(f"{kill.revision or kill.hash} is on the CDN's kill list.")
    return facts


def of_reconciliation(plan: Reconciliation) -> list[str]:
    """Return the kills that reconciling keeps, and the offers that it drops or narrows."""
    facts = of_freeze(plan)
    for dropped in plan.cdn_only_offers:
        share = format_reach(dropped.share_kept)
        facts.append(
            f"{dropped.item} r{dropped.offer.revision} would be left with {share} on {dropped.channel}."
        )
        if dropped.until_kept:
            facts.append(
                f"{dropped.item} r{dropped.offer.revision} would end on {format_time(dropped.until_kept)}."
            )
    return facts + of_losses(plan.losses)


def of_decision(release: Release) -> list[str]:
    """Return which decision on the release is due. An approval is also bound to its review, by `seen`."""
    if release.state == Release.State.WAITING:
        return [f"“{release}” waits for review."]
    return [
        f"“{release}” was {release.state} after approval {release.round}: {release.reason or 'no reason'}."
    ]


def of_rollout(release: Release) -> list[str]:
    """Return a rollout's share and packs, why it is held, and whether it is failing."""
    facts = [f"“{release}” reaches {format_reach(release.share, release.for_whom)}."]
    if release.resumes > 1:
        facts.append(f"It has been started or resumed {release.resumes} times.")
    if release.state == Release.State.HELD:
        facts.append(f"It is held: {release.reason or 'no reason was given'}.")
    if release_health(release).verdict == Verdict.FAILING:
        facts.append("Phones report that it is failing.")
    offers = release.offers.filter(state__in=Offer.STANDING).order_by("id")
    for item, number in offers.values_list("item__name", "revision__number"):
        facts.append(f"It rolls out {item} r{number}.")
    return facts


def of_end(release: Release) -> list[str]:
    """Return a limited release's limits, and what its phones get in place of each pack when it ends."""
    facts = [f"“{release}” is {Limits.of(release)}."]
    for each in preview_returns(release):
        if each.ordinary:
            facts.append(f"At its end, {each.revision} would give way to r{each.ordinary.number}.")
        else:
            facts.append(f"At its end, {each.revision} would disappear.")
    return facts


def of_extension(release: Release) -> list[str]:
    """Return what an extension would put off, whether the release is in trouble, and who has approved one."""
    facts = of_end(release)
    if release.state == Release.State.HELD:
        facts.append(f"It is held: {release.reason or 'no reason was given'}.")
    for approval in valid_extension_approvals(release):
        facts.append(f"{approval.person} has approved extending it to {format_time(approval.until)}.")
    return facts


def of_formulas(are_on: bool) -> list[str]:
    """Return the switch's position, and the event that put it there."""
    facts = ["Formulas are on." if are_on else "Formulas are off."]
    last_switch = Event.objects.filter(action="formulas-switched").first()
    if last_switch:
        facts.append(f"The last switch is event {last_switch.id}: {last_switch}.")
    return facts


def of_roles(person: Person) -> list[str]:
    """Return whether the person is active, and their roles. An inactive person keeps theirs."""
    facts = [f"{person} is {roles_in_words(person)}."]
    if not person.is_active and person.is_approver:
        facts.append(f"Once active, {person} is an approver.")
    if not person.is_active and person.is_admin:
        facts.append(f"Once active, {person} is an admin.")
    return facts


def of_second_factor(person: Person) -> list[str]:
    """Return which authenticator app the person has, if any."""
    app = TOTPDevice.objects.filter(user=person, confirmed=True).first()
    if app is None:
        return [f"{person} has no second factor."]
    return [
        f"{person} has the second factor number {app.id}, set up on {app.created_at:%Y-%m-%d at %H:%M} UTC."
    ]


def of_namespaces(author: Author) -> list[str]:
    """Return what the author may publish."""
    namespaces = [f"{prefix}*" for prefix in author.namespace_prefixes()]
    return [f"{author} may publish {' '.join(namespaces) or 'nothing'}."]


def of_key(key: AuthorKey) -> list[str]:
    """Return the key, and the tokens that are revoked with it."""
    facts = [f"The key {key} would be revoked."]
    for token in key.tokens.all():
        if not token.revoked:
            facts.append(f"The token {token} would be revoked with it.")
    return sorted(facts)


def of_publishers(item: Item) -> list[str]:
    """Return who owns the item, and who else may publish it."""
    facts = [f"{item.owner} owns {item}."]
    for name in item.grants.order_by("author__name").values_list("author__name", flat=True):
        facts.append(f"{name} may publish {item}.")
    return facts


def of_profile(profile: Profile) -> list[str]:
    """Return which engine profile is in force."""
    short_hash = profile_hash(profile)[:_SHORT_HASH_LENGTH]
    return [f"The profile in force is {profile.name}, API {profile.api}, with the hash {short_hash}."]
