import pytest

from registry.models import Person
from tests.dashboard.pages import Visitor
from tests.registry.cast import PASSWORD

NEW = "a quite different phrase"


def change(visitor, password=PASSWORD, new=NEW, again=NEW):
    return visitor.open("/account/").submit("password/", password=password, new_password=new, again=again)


def test_it_keeps_this_session_and_ends_the_others(viewer):
    here, elsewhere = Visitor(viewer), Visitor(viewer)
    assert "Your password is changed" in change(here).text
    assert Person.objects.get().check_password(NEW)
    assert elsewhere.open("/").path == "/login/"


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"password": "wrong"}, "Your current password is wrong"),
        ({"again": "another phrase altogether"}, "The new passwords differ"),
        ({"new": "short", "again": "short"}, "too short"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(viewer, values, message):
    assert message in change(Visitor(viewer), **values).text
    assert Person.objects.get().check_password(PASSWORD)


def test_guessing_the_current_password_locks_out(viewer):
    visitor = Visitor(viewer)
    assert [change(visitor, "wrong").status for _ in range(5)] == [400, 400, 400, 400, 429]
