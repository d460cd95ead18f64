"""Who may do what. Every rule begins by calling `require`, so no entrance can go round it."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal, Self

from packs.base.findings import Finding
from registry.errors import Forbidden
from registry.models import Author, Item, Person, Token


class Role(Enum):
    AUTHOR = "an author's or agent's token"
    APPROVER = "an approver, signed in to the dashboard"
    ADMIN = "an admin, signed in to the dashboard"
    OPERATOR = "an operator, at the registry's command line"
    SYSTEM = "the registry itself"


class Action(Enum):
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
    """Whoever acts, stamped where the request enters. A token never has its person's roles."""

    name: str
    via: Literal["person", "token", "system"]
    roles: frozenset[Role]
    person: Person | None = None
    author: Author | None = None

    @classmethod
    def of_person(cls, person: Person) -> Self:
        held = {Role.APPROVER: person.is_approver, Role.ADMIN: person.is_admin}
        roles = frozenset(role for role, has in held.items() if has and person.is_active)
        return cls(name=person.username, via="person", roles=roles, person=person)

    @classmethod
    def of_author(cls, author: Author) -> Self:
        return cls(name=author.name, via="token", roles=frozenset({Role.AUTHOR}), author=author)

    @classmethod
    def of_token(cls, token: Token) -> Self:
        return cls.of_author(token.author)

    def may(self, action: Action) -> bool:
        return not self.roles.isdisjoint(action.roles)


# The timer, the health watch and the publisher.
SYSTEM = Principal(name="packhouse", via="system", roles=frozenset({Role.SYSTEM}))
# A management command.
OPERATOR = Principal(name="operator", via="system", roles=frozenset({Role.OPERATOR}))


def require(principal: Principal, action: Action, *items: str) -> None:
    """Refuse unless the principal may do this, and if it is an author, do it to each of these items."""
    if not principal.may(action):
        who = next(role.value for role in action.roles if role is not Role.SYSTEM)
        found = f"{principal.name} may not {action.words}"
        raise Forbidden(Finding(rule="not-allowed", found=found, allowed=who, hint=f"That takes {who}."))
    if principal.author and items:
        _require_items(principal.author, items)


def _require_items(author: Author, names: tuple[str, ...]) -> None:
    prefixes = tuple(author.namespaces.values_list("prefix", flat=True))
    findings = [
        Finding(
            rule="outside-namespace",
            found=f"{name} is outside the namespaces of {author}",
            allowed=f"ids that start with {' or '.join(prefixes)}" if prefixes else "none",
            hint="Give the document an id in one of your namespaces, or ask an admin to add a namespace.",
        )
        for name in names
        if not name.partition("/")[2].startswith(prefixes)
    ]
    others = Item.objects.filter(name__in=names).exclude(owner=author).exclude(grants__author=author)
    findings = findings or [
        Finding(
            rule="not-owner",
            found=f"{item} belongs to {item.owner}",
            hint=f"Choose another id, or ask {item.owner} to run `studio grant {item} {author}`.",
        )
        for item in others.select_related("owner")
    ]
    if findings:
        raise Forbidden(*findings)
