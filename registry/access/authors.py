"""Authors, the namespaces that they may publish in, and the items that they share."""

import re
from collections.abc import Iterable

from packs.base.findings import Finding, Refusal
from registry.audit import record
from registry.errors import Conflict, Forbidden
from registry.locks import release_lock
from registry.models import Author, Grant, Item, Namespace, Person
from registry.policy import OPERATOR, SYSTEM, Action, Principal, require

_NAME = re.compile(r"\w[\w.@+-]{0,63}")
_PREFIX = re.compile(r"([a-z0-9][a-z0-9._-]{0,63})?")


def add_author(
    principal: Principal, name: str, *, prefixes: Iterable[str], person: Person | None = None
) -> Author:
    """With a person, the author is that person, who then cannot approve its uploads. Without, an agent."""
    require(principal, Action.ADMINISTER)
    with release_lock():
        require_free_name(name, of=person)
        author = Author.objects.create(name=name, person=person)
        whose = f"the author {name} for {person}" if person else f"the agent {name}"
        record(principal, "author-added", f"added {whose}")
        set_namespaces(principal, author, prefixes)
    return author


def require_free_name(name: str, *, of: Person | None = None) -> None:
    """The audit log knows actors by name, so no two may share one, but for a person and their own author."""
    if not _NAME.fullmatch(name):
        hint = "Use up to 64 letters, digits and the signs . _ - + @, with no spaces."
        raise Refusal(Finding(rule="bad-name", found=f"{name!r} cannot be a name", hint=hint))
    people = Person.objects.filter(username__iexact=name)
    if (
        name.lower() in (SYSTEM.name, OPERATOR.name)
        or Author.objects.filter(name__iexact=name).exists()
        or (people.exclude(pk=of.pk) if of else people).exists()
    ):
        raise Conflict(Finding(rule="name-taken", found=f"The name {name} is taken", hint="Choose another."))


def set_namespaces(principal: Principal, author: Author, prefixes: Iterable[str]) -> None:
    """A prefix may be written with a closing `*`, and `*` alone covers every id."""
    require(principal, Action.ADMINISTER)
    wanted = {prefix.removesuffix("*") for prefix in prefixes}
    for prefix in wanted:
        if not _PREFIX.fullmatch(prefix):
            hint = "Write the start of an id, such as `winter-`, with no kind before it; or `*` for every id."
            raise Refusal(Finding(rule="bad-namespace", found=f"No id can start with {prefix!r}", hint=hint))
    with release_lock():
        if wanted == set(author.namespaces.values_list("prefix", flat=True)):
            return
        author.namespaces.all().delete()
        made = Namespace.objects.bulk_create(Namespace(author=author, prefix=each) for each in sorted(wanted))
        listed = ", ".join(map(str, made)) or "none"
        record(principal, "namespaces-changed", f"set the namespaces of {author} to {listed}")


def grant(principal: Principal, item: Item, author: Author) -> None:
    with release_lock():
        _require_owner(principal, item)
        if not item.name.partition("/")[2].startswith(
            tuple(author.namespaces.values_list("prefix", flat=True))
        ):
            found = f"{item} is outside the namespaces of {author}"
            hint = f"Ask an admin to give {author} a namespace that covers it."
            raise Conflict(Finding(rule="outside-namespace", found=found, hint=hint))
        if author != item.owner and Grant.objects.get_or_create(item=item, author=author)[1]:
            record(principal, "granted", f"let {author} publish {item}", item=item.name)


def end_grant(principal: Principal, item: Item, author: Author) -> None:
    with release_lock():
        _require_owner(principal, item)
        if Grant.objects.filter(item=item, author=author).delete()[0]:
            record(principal, "grant-ended", f"stopped {author} from publishing {item}", item=item.name)


def hand_over(principal: Principal, item: Item, owner: Author) -> None:
    """For an item whose owner has left."""
    require(principal, Action.ADMINISTER)
    with release_lock():
        item.owner = owner
        item.save(update_fields=["owner"])
        record(principal, "handed-over", f"made {owner} the owner of {item}", item=item.name)


def _require_owner(principal: Principal, item: Item) -> None:
    require(principal, Action.GRANT, item.name)
    item.refresh_from_db()
    if principal.author and principal.author != item.owner:
        hint = f"Ask {item.owner} or an admin: only they can change who may publish it."
        raise Forbidden(Finding(rule="not-owner", found=f"{item} belongs to {item.owner}", hint=hint))
