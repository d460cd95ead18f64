from tests.dashboard.pages import Visitor
from tests.registry.releases.helpers import published


def test_the_switch_reaches_the_head_and_the_home_page(approver):
    page = Visitor(approver).open("/channels/").submit("formulas/")
    assert not published().head.formulas
    assert "Formulas are switched off" in page.follow("/").text
    page.submit("formulas/")
    assert published().head.formulas


def test_a_double_click_does_not_switch_them_back(approver):
    page = Visitor(approver).open("/channels/")
    page.submit("formulas/")
    assert "Formulas are switched off" in page.submit("formulas/").text
    assert not published().head.formulas
