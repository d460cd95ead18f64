from registry.models import Grant, Item
from tests.dashboard.pages import Visitor
from tests.registry.cast import make_author, make_revision


def test_an_admin_grants_an_item_ends_the_grant_and_hands_it_over(agent, admin):
    make_revision(agent)
    helper = make_author("helper").author
    page = Visitor(admin).open("/items/map/arena/").submit("/grant/")
    assert Grant.objects.get().author == helper
    page.submit("end-grant/")
    assert not Grant.objects.exists()
    Visitor(admin).post("/items/map/arena/hand-over/", author="helper")
    assert Item.objects.get().owner == helper
