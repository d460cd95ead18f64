"""Makes authors take turns in the queues for checks and previews, so that one's flood delays nobody else.

The author who was served longest ago goes next. Turns are kept in the database, so all workers agree on them.
"""

from typing import Literal

from django.db.models import F, Max, OrderBy

from registry.models import Usage

# Each queue is named by its field of `Usage`.
Queue = Literal["check_turn", "preview_turn"]


def by_turn(queue: Queue, path_to_author: str) -> OrderBy:
    """Return the ordering that puts first the rows of the author whose turn it is."""
    return F(f"{path_to_author}__usage__{queue}").asc(nulls_first=True)


def take_turn(queue: Queue, author_id: int) -> None:
    """Send the author to the back of the queue. Call this before the work, so that a crash costs the turn too."""
    last_turn = Usage.objects.aggregate(last=Max(queue, default=0))["last"]
    Usage.objects.update_or_create(author_id=author_id, defaults={queue: last_turn + 1})
