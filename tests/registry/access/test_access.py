import copy
from importlib import import_module

import pytest
from django.db import DatabaseError, connection, transaction

from packs.base.findings import Refusal
from packs.engine.loading import builtin_profile
from packs.wire.keys import PrivateKey
from registry.access.authors import add_author, end_grant, grant, hand_over, set_namespaces
from registry.access.keys import enrol_key, revoke_key
from registry.access.people import add_person, set_password, set_roles
from registry.access.profiles import current_profile, install_profile
from registry.access.tokens import authenticate, issue_token
from registry.models import Event, Token
from registry.policy import Action, Principal, require
from tests.registry.cast import PASSWORD, make_author, make_revision
from tests.registry.releases.helpers import refused


def test_a_token_is_stored_only_as_a_hash(admin, agent):
    token, secret = issue_token(admin, agent.author)
    assert authenticate(secret) == token
    assert secret[9:] not in str([*Token.objects.values(), *Event.objects.values()])


def test_only_an_admin_issues_tokens(approver, viewer, agent):
    for principal in (approver, viewer, agent):
        with refused("not-allowed", "an admin"):
            issue_token(principal, agent.author)


def test_a_persons_token_has_none_of_their_roles_and_ends_with_them(admin, approver):
    token, secret = issue_token(admin, add_author(admin, "approver", prefixes=["*"], person=approver.person))
    assert not Principal.of_token(token).may(Action.APPROVE)
    set_roles(admin, approver.person, approver=True, admin=False, active=False)
    with refused("bad-token", "no longer active"):
        authenticate(secret)


def test_a_key_belongs_to_one_author_and_its_tokens_end_with_it(admin, agent):
    public, (token, secret) = PrivateKey.generate().public_key, issue_token(admin, agent.author)
    key = enrol_key(token, public)
    with refused("wrong-key", "that of agent"):
        enrol_key(issue_token(admin, make_author("other").author)[0], public)
    revoke_key(admin, key)
    with refused("bad-token", "revoked"):
        authenticate(secret)
    with refused("key-revoked"):
        enrol_key(issue_token(admin, agent.author)[0], public)


def test_a_namespace_is_a_prefix_of_the_id(admin, agent):
    set_namespaces(admin, agent.author, ["winter-*"])
    require(agent, Action.UPLOAD, "map/winter-lake", "skin/winter-coat")
    with refused("outside-namespace", "map/summer"):
        require(agent, Action.UPLOAD, "map/summer")
    with refused("bad-namespace"):
        set_namespaces(admin, agent.author, ["map/winter-"])
    set_namespaces(admin, agent.author, [])
    with refused("outside-namespace"):
        require(agent, Action.UPLOAD, "map/winter-lake")


def test_an_owner_grants_and_a_grantee_cannot_pass_it_on(admin, agent):
    item, second, third = make_revision(agent).item, make_author("second"), make_author("third")
    with refused("not-owner", "studio grant map/arena second"):
        require(second, Action.UPLOAD, item.name)
    grant(agent, item, second.author)
    require(second, Action.UPLOAD, item.name)
    with refused("not-owner"):
        grant(second, item, third.author)
    end_grant(agent, item, second.author)
    with refused("not-owner"):
        require(second, Action.UPLOAD, item.name)
    hand_over(admin, item, third.author)
    require(third, Action.UPLOAD, item.name)


@pytest.mark.parametrize(
    ("name", "rule"), [("Agent", "name-taken"), ("packhouse", "name-taken"), ("a b", "bad-name")]
)
def test_no_two_actors_share_a_name(admin, agent, name, rule):
    with refused(rule):
        add_person(admin, name, PASSWORD, approver=False, admin=False)


def test_the_last_admin_stays(admin, viewer):
    with refused("last-admin"):
        set_roles(admin, admin.person, approver=True, admin=False, active=True)
    set_roles(admin, viewer.person, approver=False, admin=True, active=True)
    set_roles(admin, admin.person, approver=True, admin=False, active=True)
    assert not admin.person.is_admin


def test_people_change_only_their_own_password_and_not_to_a_weak_one(viewer, approver):
    with refused("weak-password"):
        set_password(viewer, viewer.person, "short")
    with refused("not-allowed"):
        set_password(viewer, approver.person, "a much longer phrase")
    set_password(viewer, viewer.person, "a much longer phrase")
    assert viewer.person.check_password("a much longer phrase")


def test_once_there_are_packs_a_profile_may_only_add(admin, agent):
    make_revision(agent)
    later = copy.deepcopy(dict(builtin_profile().source)) | {"api": builtin_profile().api + 1}
    solid = next(block for block in later["blocks"] if block["type"] == "map.solid")
    solid["params"].append(
        {"name": "hums", "type": "bool", "default": False, "since": later["api"], "help": "It hums."}
    )
    install_profile(admin, later)
    assert "hums" in current_profile().blocks["map.solid"].params
    with pytest.raises(Refusal, match="hums"):
        install_profile(admin, dict(builtin_profile().source))
    assert current_profile().api == later["api"]


def test_the_database_refuses_to_change_the_audit_log(root):
    with connection.cursor() as cursor:
        for statement in import_module("registry.migrations.0002_append_only_audit_log").TRIGGERS[
            connection.vendor
        ]:
            cursor.execute(statement)
    for change in (lambda: Event.objects.update(actor="nobody"), lambda: Event.objects.all().delete()):
        with pytest.raises(DatabaseError, match="append-only"), transaction.atomic():
            change()
    assert Event.objects.get().actor == "operator"
