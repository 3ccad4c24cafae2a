"""A spreadsheet cell as its number format shows it, in English and with a decimal point."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal

from benchpack._base.numbers import show_number

_PIECE = re.compile(
    r'"[^"]*"|[\\_*].|\[[^\]]*\]|AM/PM|General|E[+-]0+|y+|m+|d+|h+|s+(?:\.0+)?|.',
    re.IGNORECASE | re.DOTALL,
)
# These follow the settings of whichever computer opens the file, so ISO 8601 stands for them.
_LOCAL_DATES = {"mm-dd-yy": "yyyy-mm-dd", "m/d/yy h:mm": "yyyy-mm-dd hh:mm"}
_DIGITS = ("0", "#", "?")
_ROUNDING = Context(prec=700, rounding=ROUND_HALF_UP)
_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"


def shown(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if not isinstance(value, int | float | date | time | timedelta):
        return "" if value is None else str(value).replace("_x000D_", "")  # an escaped CR
    # openpyxl's built-in Accounting format lacks the semicolons between its sections.
    number_format = _LOCAL_DATES.get(number_format, number_format).replace(")_(", ");_(")
    sections: list[list[str]] = [[]]
    for piece in _PIECE.findall(number_format[:255]):
        if piece == ";":
            sections.append([])
        else:
            sections[-1].append(piece)
    if isinstance(value, int | float):
        return _signed(value, sections).strip()
    return _moment(value, sections[0]).strip() or str(value)


def _literal(piece: str) -> str:
    if piece[0] == "[":  # a colour, a condition, or a currency such as [$€-407]
        return piece[2:-1].partition("-")[0] if piece[1:2] == "$" else ""
    return {'"': piece[1:-1], "\\": piece[1:], "_": "", "*": ""}.get(piece[0], piece)


def _signed(value: float, sections: list[list[str]]) -> str:
    """A second section is for negative numbers, unless it marks them by colour alone."""
    if value < 0 and len(sections) > 1 and re.search(r"[-(]", "".join(map(_literal, sections[1]))):
        return _number(-value, sections[1])
    sign = "-" if value < 0 else ""
    return sign + _number(abs(value), sections[0])


def _number(value: float, pieces: list[str]) -> str:
    places = [index for index, piece in enumerate(pieces) if piece in _DIGITS]
    if not places or "/" in pieces:  # General, text or a fraction
        around = [show_number(value) if p.lower() == "general" else _literal(p) for p in pieces]
        return "".join(around) if "general" in map(str.lower, pieces) else show_number(value)
    start = places[0]
    if start > 0 and pieces[start - 1] == ".":
        start -= 1
    body, after = pieces[start : places[-1] + 1], pieces[places[-1] + 1 :]
    amount = Decimal(show_number(value)) * 100 ** pieces.count("%")
    while after[:1] == [","]:  # each shows it in thousands
        amount, after = amount / 1000, after[1:]
    point = body.index(".") if "." in body else len(body)
    whole, decimals = body[:point], [piece for piece in body[point:] if piece in _DIGITS]
    if after and re.fullmatch(r"E[+-]0+", after[0], re.IGNORECASE):
        digits, after = f"{float(amount):.{len(decimals)}E}", after[1:]
    else:
        rounded = amount.quantize(Decimal(10) ** -len(decimals), context=_ROUNDING)
        left, _, right = f"{rounded:f}".partition(".")
        right = right.rstrip("0").ljust(decimals.count("0"), "0")
        digits = _whole(left, whole) + (f".{right}" if right else "")
    return "".join([*map(_literal, pieces[:start]), digits, *map(_literal, after)])


def _whole(digits: str, pattern: list[str]) -> str:
    if "," in pattern:
        return f"{int(digits):,}"
    # Filled from the right, around whatever stands between the places: 000-0000.
    left, parts = list(digits.zfill(pattern.count("0"))), []
    for piece in reversed(pattern):
        parts.append((left.pop() if left else "") if piece in _DIGITS else _literal(piece))
    return "".join([*left, *reversed(parts)])


def _moment(value: date | time | timedelta, pieces: list[str]) -> str:
    codes = [piece.lower() for piece in pieces]
    fields = _fields(value, twelve_hours="am/pm" in codes)
    units = [(i, code.strip("[]")[0]) for i, code in enumerate(codes) if code in fields]
    for position, (index, unit) in enumerate(units):
        before = units[position - 1][1] if position else ""
        after = units[position + 1][1] if position + 1 < len(units) else ""
        if unit == "m" and codes[index] in ("m", "mm") and (before == "h" or after == "s"):
            codes[index] += "-minutes"
    return "".join(
        fields.get(code, _literal(piece)) for code, piece in zip(codes, pieces, strict=True)
    )


def _fields(value: date | time | timedelta, twelve_hours: bool) -> dict[str, str]:
    epoch, elapsed = datetime(1899, 12, 30), {}
    if isinstance(value, timedelta):
        seconds = round(value.total_seconds())
        elapsed = {"h": seconds // 3600, "m": seconds // 60, "s": seconds}
        at = epoch + timedelta(seconds=seconds % 86400)
    elif isinstance(value, time):
        at = datetime.combine(epoch, value)
    else:
        at = value if isinstance(value, datetime) else datetime.combine(value, time())
    hour = (at.hour % 12 or 12) if twelve_hours else at.hour
    month, weekday = _MONTHS.split()[at.month - 1], _DAYS.split()[at.weekday()]
    fields = {"yyyy": str(at.year), "yy": f"{at.year % 100:02}", "mmmm": month, "mmm": month[:3]}
    fields |= {"dddd": weekday, "ddd": weekday[:3], "am/pm": "AM" if at.hour < 12 else "PM"}
    fields |= {"m-minutes": str(at.minute), "mm-minutes": f"{at.minute:02}"}
    for code, number in {"m": at.month, "d": at.day, "h": hour, "s": at.second}.items():
        fields |= {code: str(number), code * 2: f"{number:02}"}
    for code, number in elapsed.items():
        fields |= {f"[{code}]": str(number), f"[{code * 2}]": f"{number:02}"}
    for size in (1, 2, 3):
        fields["ss." + "0" * size] = f"{at.second:02}." + f"{at.microsecond:06}"[:size]
    return fields
