"""Driving the dashboard in a tab of Chromium."""

from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe

from tests.dashboard.pages import Visitor
from tests.registry.cast import PASSWORD

DESK = {"viewport": {"width": 1280, "height": 800}, "color_scheme": "light"}
PHONE = {"viewport": {"width": 390, "height": 844}, "color_scheme": "dark"}
# `Axe.run` would also copy every rule that passed out of the page, which is slow.
FIND_VIOLATIONS = f"""async () => {{
{Axe().axe_script}
return (await window.axe.run({{resultTypes: ["violations"]}})).violations;
}}"""


@contextmanager
def open_tab(browser, url, screen):
    """Its `errors` are those of the console, and each request to another host."""
    context = browser.new_context(base_url=url, **screen)
    tab = context.new_page()
    tab.site, tab.errors = url, []
    tab.on("console", lambda message: message.type == "error" and tab.errors.append(message.text))
    tab.on("request", lambda sent: sent.url.startswith((url, "data:")) or tab.errors.append(sent.url))
    yield tab
    context.close()


def check(tab):
    tab.wait_for_load_state()
    violations = tab.evaluate(FIND_VIOLATIONS)
    assert [(each["id"], each["nodes"][0]["html"]) for each in violations] == [], tab.url
    assert tab.evaluate("document.documentElement.scrollWidth") == tab.viewport_size["width"], tab.url
    assert tab.errors == [], tab.url


def press(tab, button):
    with tab.expect_navigation() as navigation:
        tab.get_by_role("button", name=button, exact=True).click()
    return navigation.value


def give_password(tab, name="approver", password=PASSWORD):
    tab.get_by_label("Name").fill(name)
    tab.get_by_label("Password").fill(password)
    return press(tab, "Sign in")


def adopt_session(tab, principal):
    session = Visitor(principal).client.cookies["sessionid"].value
    tab.context.add_cookies([{"name": "sessionid", "value": session, "url": tab.site}])
