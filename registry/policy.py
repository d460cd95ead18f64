"""Says who may do what. Every rule first calls `require`, so no view or command can skip the check."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal, Self

from packs.base.findings import Finding
from registry.errors import Forbidden
from registry.models import Author, Item, Person, Token


class Role(Enum):
    """A kind of caller. The value describes it in a refusal."""

    AUTHOR = "an author's or agent's token"
    APPROVER = "an approver, signed in to the dashboard"
    ADMIN = "an admin, signed in to the dashboard"
    OPERATOR = "an operator, at the registry's command line"
    SYSTEM = "the registry itself"


class Action(Enum):
    """Something that needs permission: the words for it in a refusal, then the roles that may do it."""

    UPLOAD = ("upload a pack", Role.AUTHOR)
    RELEASE = ("release to internal or test", Role.AUTHOR)
    REQUEST_LIVE = ("ask for live", Role.AUTHOR)
    PULL_BACK = ("pull back from internal or test", Role.AUTHOR, Role.APPROVER)
    GRANT = ("change who may publish an item", Role.AUTHOR, Role.ADMIN)
    APPROVE = ("approve a release", Role.APPROVER)
    REJECT = ("reject a release", Role.APPROVER)
    WIDEN = ("widen a rollout", Role.APPROVER)
    RESUME = ("resume a rollout", Role.APPROVER)
    HOLD = ("hold a rollout", Role.APPROVER, Role.SYSTEM)
    END = ("end a limited release", Role.APPROVER)
    PULL_BACK_LIVE = ("pull back from live", Role.APPROVER)
    KILL = ("kill a pack", Role.APPROVER)
    ROLL_BACK = ("roll a list back", Role.APPROVER)
    SWITCH_FORMULAS = ("switch formulas on or off", Role.APPROVER)
    ADMINISTER = ("manage people, tokens, keys, namespaces or profiles", Role.ADMIN, Role.OPERATOR)
    RECONCILE = ("reconcile after a restored backup", Role.ADMIN)
    INSTALL_ROOT = ("install a root", Role.OPERATOR, Role.SYSTEM)

    def __init__(self, words: str, *roles: Role) -> None:
        self.words = words
        self.roles = roles


@dataclass(frozen=True, slots=True, kw_only=True)
class Principal:
    """The caller of a rule: a person, an author's token, or the registry itself.

    It is created where the request enters. A token never has the roles of the person whom it belongs to.
    """

    name: str
    via: Literal["person", "token", "system"]
    roles: frozenset[Role]
    person: Person | None = None
    author: Author | None = None

    @classmethod
    def of_person(cls, person: Person) -> Self:
        """Return the principal for a person on the dashboard. An inactive person has no roles."""
        roles = set()
        if person.is_active and person.is_approver:
            roles.add(Role.APPROVER)
        if person.is_active and person.is_admin:
            roles.add(Role.ADMIN)
        return cls(name=person.username, via="person", roles=frozenset(roles), person=person)

    @classmethod
    def of_author(cls, author: Author) -> Self:
        """Return the principal for an author, who always acts through a token."""
        return cls(name=author.name, via="token", roles=frozenset({Role.AUTHOR}), author=author)

    @classmethod
    def of_token(cls, token: Token) -> Self:
        """Return the principal for the author whom the token belongs to."""
        return cls.of_author(token.author)

    def may(self, action: Action) -> bool:
        """Return whether one of the principal's roles allows the action."""
        return not self.roles.isdisjoint(action.roles)


# Acts for the timer, the automatic hold and the publisher.
SYSTEM = Principal(name="packhouse", via="system", roles=frozenset({Role.SYSTEM}))
# Acts for management commands.
OPERATOR = Principal(name="operator", via="system", roles=frozenset({Role.OPERATOR}))


def require(principal: Principal, action: Action, *items: str) -> None:
    """Raise `Forbidden` unless the principal may take this action.

    An author must also be allowed to publish each of the named items.
    """
    if not principal.may(action):
        roles_to_suggest = [role for role in action.roles if role is not Role.SYSTEM]
        who = roles_to_suggest[0].value
        found = f"{principal.name} may not {action.words}"
        raise Forbidden(Finding(rule="not-allowed", found=found, allowed=who, hint=f"That takes {who}."))
    if principal.author and items:
        _require_namespace(principal.author, items)
        _require_owner_or_grant(principal.author, items)


def is_in_namespaces(item_name: str, prefixes: tuple[str, ...]) -> bool:
    """Return whether the item's id, which follows the slash in its name, starts with one of the prefixes."""
    _, _, document_id = item_name.partition("/")
    return document_id.startswith(prefixes)


def _require_namespace(author: Author, item_names: tuple[str, ...]) -> None:
    """Raise `Forbidden` if any of the items is outside the author's namespaces."""
    prefixes = author.namespace_prefixes()
    allowed = "none"
    if prefixes:
        allowed = f"ids that start with {' or '.join(prefixes)}"
    hint = "Give the document an id in one of your namespaces, or ask an admin to add a namespace."
    findings = []
    for name in item_names:
        if not is_in_namespaces(name, prefixes):
            found = f"{name} is outside the namespaces of {author}"
            findings.append(Finding(rule="outside-namespace", found=found, allowed=allowed, hint=hint))
    if findings:
        raise Forbidden(*findings)


def _require_owner_or_grant(author: Author, item_names: tuple[str, ...]) -> None:
    """Raise `Forbidden` if any of the items belongs to another author who has given this one no grant."""
    items = Item.objects.filter(name__in=item_names)
    forbidden_items = items.exclude(owner=author).exclude(grants__author=author)
    findings = []
    for item in forbidden_items.select_related("owner"):
        hint = f"Choose another id, or ask {item.owner} to run `studio grant {item} {author}`."
        findings.append(Finding(rule="not-owner", found=f"{item} belongs to {item.owner}", hint=hint))
    if findings:
        raise Forbidden(*findings)
