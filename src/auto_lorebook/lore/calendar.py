"""The setting's calendar: which dates exist, which follows which, and how they are written."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from auto_lorebook.lore.entity import Filled, WorldDate
from auto_lorebook.lore.errors import LoreError, did_you_mean
from auto_lorebook.lore.names import name_key
from auto_lorebook.lore.record import Record, new_list

_GREGORIAN = {
    "January": 31,
    "February": 28,
    "March": 31,
    "April": 30,
    "May": 31,
    "June": 30,
    "July": 31,
    "August": 31,
    "September": 30,
    "October": 31,
    "November": 30,
    "December": 31,
}
_YEAR, _DAY = r"(?P<year>-?\d{1,12})", r"(?P<day>\d{1,4})"
_NAME = r"(?P<month>[^\W\d].*?)"
_FORMS = (
    rf"{_YEAR}(?:[-/.](?P<month>\d{{1,3}})(?:[-/.]{_DAY})?)?",
    rf"{_YEAR}[-/.]{_NAME}(?:[-/.]{_DAY})?",
    rf"{_NAME} {_DAY}(?:st|nd|rd|th)?, {_YEAR}",
    rf"(?:{_DAY}(?:st|nd|rd|th)? (?:of )?)?{_NAME},? {_YEAR}",
)


class Month(Record):
    name: Filled
    days: int = Field(ge=1)
    leap_every: int | None = Field(default=None, ge=1)  # one more day in each such year


def _months(value: Any) -> Any:
    """`Hammer: 30` will do for `{name: Hammer, days: 30}`, in a mapping or in a list."""
    entries = [{name: days} for name, days in value.items()] if isinstance(value, dict) else value
    if not isinstance(entries, list):
        return entries
    months = []
    for entry in entries:
        if isinstance(entry, dict) and len(entry) == 1 and "name" not in entry:
            [(name, days)] = entry.items()
            entry = {"name": name, "days": days}
        months.append(entry)
    return months


class Calendar(Record):
    """With no months it is Gregorian. Years run through zero: -1, 0, 1."""

    months: Annotated[list[Month], BeforeValidator(_months)] = Field(default_factory=new_list)
    era: str | None = None  # written after the year

    @model_validator(mode="before")
    @classmethod
    def _no_slips(cls, data: Any) -> Any:
        """A slip for `months` would quietly leave the calendar Gregorian."""
        if isinstance(data, dict) and "months" not in data and data.keys() - {"era"}:
            raise ValueError("a calendar needs `months`, each with its number of days.")
        return data

    @model_validator(mode="after")
    def _no_twins(self) -> "Calendar":
        if len(set(map(name_key, self.names))) < len(self.names):
            raise ValueError("two months have one name. Rename one.")
        return self

    @property
    def names(self) -> list[str]:
        return [month.name for month in self.months] or list(_GREGORIAN)

    def days_in(self, year: int, month: int) -> int:
        if self.months:
            own = self.months[month - 1]
            return own.days + bool(own.leap_every and year % own.leap_every == 0)
        is_leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
        return list(_GREGORIAN.values())[month - 1] + (month == 2 and is_leap)

    def fault(self, date: WorldDate) -> str | None:
        """Why a date cannot be, with the range that would do."""
        if date.month is None:
            return None if date.day is None else "a day needs a month."
        if not 1 <= date.month <= len(self.names):
            return f"there is no month {date.month}. Months run from 1 to {len(self.names)}."
        last = self.days_in(date.year, date.month)
        if date.day is None or 1 <= date.day <= last:
            return None
        month = self.spell(WorldDate(year=date.year, month=date.month))
        return f"{month} has no day {date.day}. Its days run from 1 to {last}."

    def parse(self, text: str) -> WorldDate:
        """Year first in figures, since `3/4/1492` could be either way round; or with a name."""
        bare = " ".join(text.split()).removesuffix(f" {self.era}" if self.era else "")
        found = next(filter(None, (re.fullmatch(form, bare) for form in _FORMS)), None)
        if not found or re.fullmatch(r"\d\d?([-/.])\d\d?\1\d{4}", bare):
            raise LoreError(
                f'"{text}" is not a date. Write YEAR, YEAR-MONTH or YEAR-MONTH-DAY, or like '
                f'"4 {self.names[0]} 1492".'
            )
        month, day = found["month"], found["day"]
        date = WorldDate(
            year=int(found["year"]),
            month=self._number(month) if month else None,
            day=int(day) if day else None,
        )
        if fault := self.fault(date):
            raise LoreError(f'"{text}" is not a date: {fault}')
        return date

    def _number(self, month: str) -> int:
        if month.isdecimal():
            return int(month)
        keys, wanted = list(map(name_key, self.names)), name_key(month)
        starts = [n for n, key in enumerate(keys, 1) if key.startswith(wanted)]
        if wanted in keys:
            return keys.index(wanted) + 1
        if len(starts) == 1:
            return starts[0]
        hint = did_you_mean(month, self.names) or f" The months are {', '.join(self.names)}."
        raise LoreError(f'No month is called "{month}".{hint}')

    def after(self, date: WorldDate) -> WorldDate:
        """The next day; or the next month or year, where the date is no finer than that."""
        if date.month is None:
            return WorldDate(year=date.year + 1)
        if date.day and date.day < self.days_in(date.year, date.month):
            return WorldDate(year=date.year, month=date.month, day=date.day + 1)
        carry, month = divmod(date.month, len(self.names))
        return WorldDate(year=date.year + carry, month=month + 1, day=1 if date.day else None)

    def spell(self, date: WorldDate) -> str:
        if date.month is not None and not 1 <= date.month <= len(self.names):
            return str(date)
        parts = [date.day, self.names[date.month - 1]] if date.month else []
        return " ".join(str(part) for part in (*parts, date.year, self.era) if part is not None)
