"""Each tour takes a tab from page to page, and yields a name at each stop. Together they see every page."""

from registry.publishing.publisher import publish_pending
from tests.dashboard.chromium import adopt_session, give_password, press
from tests.dashboard.codes import code_of, key_in
from tests.dashboard.scenes import arena, busy_pages, draw_plainly, empty_pages
from tests.registry.publishing.mishaps import lost_in_a_restore
from tests.registry.releases.helpers import ask, go_live, kill_now


def empty(tab, *, agent, approver, owner):
    adopt_session(tab, owner)
    yield from _visit(tab, empty_pages(owner) | {"author": f"/admin/authors/{agent.author.pk}/"})


def busy(tab, *, agent, approver, owner, text=" " + "W" * 60, draw=draw_plainly):
    pages = busy_pages(agent, approver, owner, text=text)
    draw()
    adopt_session(tab, owner)
    yield from _visit(tab, pages)


def signing_in(tab, *, agent, approver, owner):
    tab.goto("/account/enrol/")
    yield "login"
    give_password(tab, password="wrong")
    yield "wrong-password"
    give_password(tab)
    key = key_in(tab.inner_text("main"))
    tab.get_by_label("The code that the app shows").fill(code_of(key))
    press(tab, "Turn it on")
    yield "recovery-codes"
    tab.goto("/account/")
    yield "account"
    press(tab, "Sign out")
    give_password(tab)
    yield "code"
    press(tab, "Sign out")
    for _ in range(5):
        answer = give_password(tab, password="wrong")
    yield _refused(tab, answer, 429, "locked-out")


def secrets(tab, *, agent, approver, owner):
    adopt_session(tab, owner)
    tab.goto(f"/admin/authors/{agent.author.pk}/")
    press(tab, "Issue token")
    yield "new-token"
    tab.goto("/admin/people/")
    tab.get_by_label("Name").fill("producer")
    press(tab, "Add person")
    yield "new-password"


def mishaps(tab, *, agent, approver, owner):
    adopt_session(tab, approver)
    yield _refused(tab, tab.goto("/nowhere"), 404, "not-found")
    yield _refused(tab, tab.goto("/admin/people/"), 403, "not-your-role")

    first = arena(agent)
    tab.goto(f"/releases/{ask(agent, arena(agent, ladder='5m')).pk}/")
    yield "not-drawn-yet"
    rolling = go_live(agent, approver, first)
    yield _refused(tab, press(tab, "Approve without pictures"), 409, "stale-review")

    with lost_in_a_restore():
        kill_now(approver, first)
        go_live(agent, approver, arena(agent, "today"))
    publish_pending()
    adopt_session(tab, owner)
    yield from _visit(
        tab, {"frozen": "/", "frozen-release": f"/releases/{rolling.pk}/", "restore": "/admin/restore/"}
    )


def _visit(tab, pages):
    for name, path in pages.items():
        tab.goto(path)
        yield name


def _refused(tab, answer, status, name):
    """Chromium's console notes a page's own error status, which here is the right one."""
    assert answer.status == status
    tab.wait_for_load_state()
    tab.errors[:] = [error for error in tab.errors if f"status of {status}" not in error]
    return name


TOURS = (empty, busy, signing_in, secrets, mishaps)
