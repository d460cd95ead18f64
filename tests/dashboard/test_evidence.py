from dashboard.evidence import read_evidence


def test_deeply_nested_evidence_does_not_swell_the_page_that_a_pack_is_killed_from():
    text = '{"ok": false, "frames": ' + "[" * 200 + "0, " * 10_000 + "0" + "]" * 200 + "}"
    evidence = read_evidence(text)
    assert (len(evidence.text), evidence.failed) == (len(text), True)
