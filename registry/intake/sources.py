"""Finds the source that a revision was compiled from, so that its author can submit it to another registry."""

from packs.wire import submission as wire
from registry.models import Revision, Submission


def find_source_claim(revision: Revision) -> wire.Submission | None:
    """Return the accepted submission to take a revision's source from, or None if it has none.

    Scenarios are not in the pack, so one pack can have several sources, of which only some pass the gate. The
    newest whose author saw the revision's own report is best. Failing that, it is the newest.
    """
    accepted = revision.submissions.filter(state=Submission.State.ACCEPTED).select_related("key")
    newest = None
    for submission in accepted.order_by("-id"):
        claim = wire.Submission.verify(bytes(submission.signed), submission.key.public)
        if claim.report == revision.report_hash:
            return claim
        newest = newest or claim
    return newest
