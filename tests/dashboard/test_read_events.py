import pytest
from django.test import Client

from registry.access.tokens import issue_token
from registry.models import Event
from tests.dashboard.pages import Visitor


@pytest.fixture
def program(admin, agent):
    return Client(headers={"Authorization": f"Bearer {issue_token(admin, agent.author)[1]}"})


@pytest.mark.parametrize("accept", ["*/*", "application/json", ""])
def test_a_program_that_is_signed_in_gets_json(approver, rolling, accept):
    answer = Visitor(approver).client.get("/events", headers={"Accept": accept})
    assert {"approved", "requested"} <= {event["action"] for event in answer.json()["events"]}


def test_filters_narrow_the_page_and_the_json_alike(program, approver, rolling):
    [event] = program.get("/events?actor=approver&action=approved&channel=live&item=arena").json()["events"]
    assert (event["release"], event["via"]) == (rolling.pk, "person")
    text = Visitor(approver).open("/events?action=approved").text
    assert "approver approved" in text and "asked for" not in text
    assert program.get("/events?since=2999-01-01").json()["events"] == []


def test_paging_gives_each_event_once(program, rolling):
    ids, before = [], ""
    while before is not None:
        answer = program.get(f"/events?limit=2&before={before}").json()
        ids, before = ids + [event["id"] for event in answer["events"]], answer["before"]
    assert ids == list(Event.objects.values_list("id", flat=True))


@pytest.mark.parametrize("query", ["limit=0", "before=x", f"release={'9' * 30}", "since=soon", "actor=%00"])
def test_a_bad_filter_is_named(program, query):
    answer = program.get(f"/events?{query}")
    assert answer.status_code == 400
    assert query.partition("=")[0] in answer.json()["errors"][0]["found"].lower()


def test_an_unknown_token_is_told_so(db):
    answer = Client().get("/events", headers={"Authorization": "Bearer ph_wrong"})
    assert (answer.status_code, answer.json()["errors"][0]["rule"]) == (401, "bad-token")
