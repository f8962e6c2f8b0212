"""Templates that show dates. Ages as of today are left out: they change with the day of reading."""

import re

from ned_builder.wiki.templates.call import Call, Rule

# Not the calendar module's, which follow the locale.
_MONTHS = "January February March April May June July August September October November December"
_MONTH_NAMES = {
    key: month
    for number, month in enumerate(_MONTHS.split(), 1)
    for key in (str(number), month.lower(), month[:3].lower())
}
_ISO_DATE = re.compile(r"(\d{4})-(\d\d)(?:-(\d\d))?")


def _date(call: Call, *, day_first: bool, first: int = 1) -> str | None:
    year, month, day = call.get(first, "year"), call.get(first + 1, "month"), call.get(first + 2, "day")
    if iso := _ISO_DATE.fullmatch(year):
        year, month, day = iso.groups("")
    month, day = _MONTH_NAMES.get(month.lstrip("0").lower(), ""), day.lstrip("0")
    if not (month and day):
        return f"{month} {year}".strip() or None
    return f"{day} {month} {year}" if day_first else f"{month} {day}, {year}"


def _american_date(call: Call) -> str | None:
    return _date(
        call, day_first=call.get("df").lower() in ("y", "yes", "1", "true") or call.get("format") == "dmy"
    )


def _age(call: Call) -> str | None:
    """Whole years between two dates."""
    if len(call.positional) != 6 or not all(part.isdecimal() and len(part) < 5 for part in call.positional):
        return None
    numbers = list(map(int, call.positional))
    return str(numbers[3] - numbers[0] - (numbers[4:] < numbers[1:3]))


def _as_of(call: Call) -> str | None:
    date = _date(call, day_first=call.get("df").lower() != "us")
    if call.get("alt") or not date or call.get("bare"):
        return call.get("alt") or date
    words = "Since" if call.get("since") else "As of"
    return f"{words.lower() if call.get('lc') else words} {call.get('pre')} {date}{call.get('post')}"


RULES: dict[str, Rule] = {
    "as of, asof": _as_of,
    "birth date, birth date and age, birthdate, bda, dob, death date, death date and age, dda, start date, "
    "start date and age, end date, end date and age, film date, release date": _american_date,
    "dts, date table sorting": _american_date,
    "age, age in years": _age,
    "date, #dateformat:, #formatdate:": lambda call: _date(call, day_first=call.get(2).lower() != "mdy"),
}
