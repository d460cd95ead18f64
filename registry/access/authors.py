"""Manages authors, the namespaces that they may publish in, and the items that they share."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from django.db.models import Q

from packs.base.findings import Finding, Refusal
from packs.names import DOCUMENT_ID_PATTERN
from registry.audit import record_event
from registry.errors import Conflict, Forbidden
from registry.locks import release_lock
from registry.models import Author, Grant, Item, Namespace, Person
from registry.policy import OPERATOR, SYSTEM, Action, Principal, is_in_namespaces, require

_ACTOR_NAME = re.compile(r"\w[\w.@+-]{0,63}")
# The start of an id is itself a valid id, or is empty.
_NAMESPACE_PREFIX = re.compile(f"({DOCUMENT_ID_PATTERN})?")


class Publisher(NamedTuple):
    """An item's owner, or an author with a grant."""

    author: Author
    is_owner: bool
    # Why they cannot publish the item all the same, or None if they can.
    obstacle: Finding | None


def add_author(
    principal: Principal, name: str, *, prefixes: Iterable[str], person: Person | None = None
) -> Author:
    """Create an author who may publish ids that start with these prefixes.

    With `person`, the author is that person, who then cannot approve its uploads. Without, it is an agent.
    """
    require(principal, Action.ADMINISTER)
    with release_lock():
        require_free_name(name, same_person=person)
        author = Author.objects.create(name=name, person=person)
        require_active(author)
        if person:
            summary = f"added the author {name} for {person}"
        else:
            summary = f"added the agent {name}"
        record_event(principal, "author-added", summary)
        set_namespaces(principal, author, prefixes)
    return author


def require_free_name(name: str, *, same_person: Person | None = None) -> None:
    """Raise `Refusal` if the name is not valid, and `Conflict` if it is taken.

    The audit log knows actors by name, so no two may share one. The exception is an author and the person
    whom it belongs to: pass that person as `same_person`.
    """
    if not _ACTOR_NAME.fullmatch(name):
        hint = "Use up to 64 letters, digits and the signs . _ - + @, with no spaces."
        raise Refusal(Finding(rule="bad-name", found=f"{name!r} cannot be a name", hint=hint))
    is_reserved = name.lower() in (SYSTEM.name, OPERATOR.name)
    authors = Author.objects.filter(name__iexact=name)
    people = Person.objects.filter(username__iexact=name)
    if same_person:
        people = people.exclude(pk=same_person.pk)
    if is_reserved or authors.exists() or people.exists():
        raise Conflict(Finding(rule="name-taken", found=f"The name {name} is taken", hint="Choose another."))


def require_active(author: Author) -> None:
    """Raise `Conflict` if the author belongs to an inactive person."""
    if Person.objects.filter(authors=author, is_active=False).exists():
        raise Conflict(_inactive_finding(author))


def set_namespaces(principal: Principal, author: Author, prefixes: Iterable[str]) -> None:
    """Replace the author's namespaces. A prefix may end with `*`, and `*` alone covers every id."""
    require(principal, Action.ADMINISTER)
    new_prefixes = {prefix.removesuffix("*") for prefix in prefixes}
    for prefix in new_prefixes:
        if not _NAMESPACE_PREFIX.fullmatch(prefix):
            hint = "Write the start of an id, such as `winter-`, with no kind before it; or `*` for every id."
            raise Refusal(Finding(rule="bad-namespace", found=f"No id can start with {prefix!r}", hint=hint))
    with release_lock():
        if new_prefixes == set(author.namespace_prefixes()):
            return
        author.namespaces.all().delete()
        namespaces = [Namespace(author=author, prefix=prefix) for prefix in sorted(new_prefixes)]
        Namespace.objects.bulk_create(namespaces)
        names = ", ".join(map(str, namespaces)) or "none"
        record_event(principal, "namespaces-changed", f"set the namespaces of {author} to {names}")


def grant(principal: Principal, item: Item, author: Author) -> None:
    """Let another author publish the item. Raises `Conflict` if that author could still not publish it."""
    with release_lock():
        _require_owner_or_admin(principal, item)
        _require_able_to_publish(author, item)
        if author == item.owner:
            return
        _, created = Grant.objects.get_or_create(item=item, author=author)
        if created:
            record_event(principal, "granted", f"let {author} publish {item}", item=item.name)


def end_grant(principal: Principal, item: Item, author: Author) -> None:
    """Take back another author's permission to publish the item, if they have it. The owner needs none."""
    with release_lock():
        _require_owner_or_admin(principal, item)
        deleted_count, _ = Grant.objects.filter(item=item, author=author).delete()
        if deleted_count and author != item.owner:
            record_event(principal, "grant-ended", f"stopped {author} from publishing {item}", item=item.name)


def hand_over(principal: Principal, item: Item, owner: Author) -> None:
    """Give the item a new owner, and leave the old one no right to it. An admin does this when an owner has left.

    Raises `Conflict` if the new owner could not publish it.
    """
    require(principal, Action.ADMINISTER)
    with release_lock():
        item.refresh_from_db()
        _require_able_to_publish(owner, item)
        item.grants.filter(author__in=[item.owner, owner]).delete()
        item.owner = owner
        item.save(update_fields=["owner"])
        record_event(principal, "handed-over", f"made {owner} the owner of {item}", item=item.name)


def publishers(item: Item) -> list[Publisher]:
    """Return the item's owner, and then the authors with a grant, by name."""
    has_grant = Q(id__in=item.grants.values("author"))
    authors = Author.objects.filter(Q(id=item.owner_id) | has_grant).order_by("name")
    results = []
    for author in authors.select_related("person").prefetch_related("namespaces"):
        is_owner = author.id == item.owner_id
        results.append(Publisher(author, is_owner, _find_obstacle(author, item)))
    return sorted(results, key=lambda publisher: not publisher.is_owner)


def _require_able_to_publish(author: Author, item: Item) -> None:
    """Raise `Conflict` if the author could not publish the item even as its owner."""
    obstacle = _find_obstacle(Author.objects.get(id=author.id), item)
    if obstacle:
        raise Conflict(obstacle)


def _find_obstacle(author: Author, item: Item) -> Finding | None:
    """Return why the author could not publish the item even as its owner, or None."""
    if not author.is_active:
        return _inactive_finding(author)
    prefixes = tuple(namespace.prefix for namespace in author.namespaces.all())
    if is_in_namespaces(item.name, prefixes):
        return None
    found = f"{item} is outside the namespaces of {author}"
    hint = f"Ask an admin to give {author} a namespace that covers it."
    return Finding(rule="outside-namespace", found=found, hint=hint)


def _inactive_finding(author: Author) -> Finding:
    found = f"{author} is the author of {author.person}, who is inactive"
    hint = f"Choose another author, or ask an admin to make {author.person} active."
    return Finding(rule="inactive-person", found=found, hint=hint)


def _require_owner_or_admin(principal: Principal, item: Item) -> None:
    """Raise `Forbidden` unless the principal owns the item or is an admin."""
    require(principal, Action.GRANT, item.name)
    item.refresh_from_db()
    if principal.author and principal.author != item.owner:
        hint = f"Ask {item.owner} or an admin: only they can change who may publish it."
        raise Forbidden(Finding(rule="not-owner", found=f"{item} belongs to {item.owner}", hint=hint))
