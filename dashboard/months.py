"""Lays out one month of the calendar: what has happened on live, and what is to come."""

from calendar import Calendar
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.utils import timezone

from registry.models import Event, Release
from registry.releases.forecast import Action, Change, Forecast

_MAX_CHANGES_IN_A_CELL = 3
_ACTION_BY_EVENT: dict[str, Action] = {"started": "starts", "widened": "widens", "ended": "ends"}
_PAST_TENSE = {action: event for event, action in _ACTION_BY_EVENT.items()}


@dataclass(frozen=True, slots=True)
class Appointment:
    """One change on the calendar."""

    change: Change
    has_happened: bool

    @property
    def verb(self) -> str:
        """Return "starts", "widens" or "ends", in the past tense if it has happened."""
        if self.has_happened:
            return _PAST_TENSE[self.change.action]
        return self.change.action

    @property
    def tone(self) -> str:
        """Return the name of the colour that it is drawn in."""
        if self.has_happened:
            return "plain"
        return {"starts": "good", "widens": "info", "ends": "warn"}[self.change.action]


@dataclass(frozen=True, slots=True)
class Day:
    """One cell of the month's grid."""

    date: date
    appointments: list[Appointment]

    @property
    def shown(self) -> list[Appointment]:
        """Return the appointments that fit in the cell."""
        return self.appointments[:_MAX_CHANGES_IN_A_CELL]

    @property
    def hidden_count(self) -> int:
        """Return how many appointments do not fit."""
        return len(self.appointments) - len(self.shown)


class Month:
    """A month's whole weeks, from Monday to Sunday. Days are those of the person's own time zone."""

    def __init__(self, any_day: date) -> None:
        self.first_day = any_day.replace(day=1)
        self.previous = (self.first_day - timedelta(days=1)).replace(day=1)
        self.next = (self.first_day + timedelta(days=31)).replace(day=1)
        dates_by_week = Calendar().monthdatescalendar(any_day.year, any_day.month)
        start = _midnight_before(dates_by_week[0][0])
        end = _midnight_before(dates_by_week[-1][-1] + timedelta(days=1))

        to_come = Forecast().changes()
        self.appointments = _find_past(start, end)
        self.appointments += [Appointment(change, False) for change in to_come if start <= change.at < end]
        # The first change after these weeks, so that an empty month can point to it.
        self.next_change = next((change for change in to_come if change.at >= end), None)

        appointments_by_date = defaultdict(list)
        for appointment in self.appointments:
            appointments_by_date[timezone.localdate(appointment.change.at)].append(appointment)
        self.weeks: list[list[Day]] = []
        for dates in dates_by_week:
            self.weeks.append([Day(each, appointments_by_date[each]) for each in dates])

    def appointments_on(self, day: date) -> list[Appointment]:
        """Return the appointments of one day of these weeks."""
        return [each for each in self.appointments if timezone.localdate(each.change.at) == day]


def _midnight_before(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))


def _find_past(start: datetime, end: datetime) -> list[Appointment]:
    """Return the starts, widenings and ends that the audit log has for this span, oldest first."""
    events = Event.objects.filter(action__in=_ACTION_BY_EVENT, at__gte=start, at__lt=end)
    releases = Release.objects.filter(id__in=events.values("release")).in_bulk()
    appointments = []
    for event in events.order_by("at", "id"):
        change = Change(
            at=event.at,
            action=_ACTION_BY_EVENT[event.action],
            release=releases[event.release],
            share=event.details.get("share", 0),
        )
        appointments.append(Appointment(change, has_happened=True))
    return appointments
