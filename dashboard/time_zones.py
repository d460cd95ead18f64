"""The time zones that a person may choose, and moments written in UTC with the chosen zone beside it."""

import re
from datetime import UTC, datetime
from functools import cache
from zoneinfo import available_timezones

from django.utils import timezone

# The other names in the database are old spellings, or fixed offsets whose sign misleads, such as Etc/GMT+5.
_AREA = re.compile("(Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Europe|Indian|Pacific)/")


@cache
def zone_names() -> list[str]:
    """Return the names of the zones that a person may choose, such as "Asia/Tokyo", in order."""
    return sorted(name for name in available_timezones() if _AREA.match(name))


def chosen_city() -> str:
    """Return the city of the zone that the signed-in person chose, such as "New York". With none, return ""."""
    name = timezone.get_current_timezone_name()
    if name == "UTC":
        return ""
    _, _, city = name.rpartition("/")
    return city.replace("_", " ")


def format_moment(moment: datetime) -> str:
    """Return a moment such as "5 Mar 2027, 20:30 UTC (6 Mar, 05:30 in Tokyo)"."""
    text = format_utc_time(moment)
    if chosen_city():
        text += f" ({format_local_time(moment)})"
    return text


def format_utc_time(moment: datetime) -> str:
    """Return a moment such as "5 Mar 2027, 20:30 UTC"."""
    in_utc = moment.astimezone(UTC)
    return f"{in_utc.day} {in_utc:%b %Y, %H:%M} UTC"


def format_local_time(moment: datetime) -> str:
    """Return a moment in the chosen zone, such as "05:30 in Tokyo". Its date comes first if UTC's differs."""
    local = timezone.localtime(moment)
    text = f"{local:%H:%M} in {chosen_city()}"
    if local.date() != moment.astimezone(UTC).date():
        text = f"{local.day} {local:%b}, {text}"
    return text
