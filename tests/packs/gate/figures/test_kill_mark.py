from packs.gate.run import run_gate
from packs.review.lint import lint
from tests.support.documents import content_of
from tests.support.figures import block, film


def warned_rules(event):
    """The rules about the kill mark that the gate warns of, and those that lint does."""
    content = content_of(film(block("blow", "film.mark", at="0.5s", event=event)))
    check = run_gate(content).check("kill-mark")
    assert check.status == "pass"
    return [warning.rule for warning in check.warnings], [f.rule for f in lint(content) if "kill" in f.rule]


def test_the_gate_and_lint_warn_of_a_film_with_no_kill_mark():
    assert warned_rules("hit") == (["no-kill-mark"], ["no-kill-mark"])
    assert warned_rules("kill") == ([], [])
