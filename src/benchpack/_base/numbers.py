"""Digits as people write them, the number in a cell, and whether two numbers are close enough."""

import math
import re
from fractions import Fraction

Number = int | float

_LONGEST = 300  # characters; a longer run of digits is an id, and would overflow a float
_FLOAT_NOISE = Fraction(1, 10**12)
SAME_WIDTH = str.maketrans("−–‐‑‒－．％٫\u00a0\u202f\u2009\u2007’", "------.%.    '")
CURRENCY_SIGN = r"[$€£¥₹₩₽₺฿¢]"
_CODE = r"(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|MXN|kr|zł|Rs\.?)"
CURRENCY = rf"(?:(?:US|[ACR]|\\)?{CURRENCY_SIGN}|{_CODE})"
DIGITS = r"""
    [1-9]\d{0,2} (?: (?:\{,\}|\\,|['_]) \d{3} )+ (?:[.,]\d+)? (?!\d)
  | [1-9]\d{0,2} (?:\ \d{3})+ (?:[.,]\d+)? (?!\d)
  | \d+ (?:[.,]\d+)*
  | (?<![\w.)\]]) \.\d+
"""
_EXPONENT = r"(?: (?:[eE] | \ ?(?:[x×*]|\\times)\ ?10\^\{?) (?P<exponent>[-+]?\d{1,3}) (?!\d) \}? )"
PERCENT = r"(?P<percent> \ ?\\?% | \ per\ ?cent\b )"
_IN_CELL = re.compile(
    rf"""
    (?P<sign>[-+])?\ ?(?:{CURRENCY}\ ?)? (?P<open>\()? (?:{CURRENCY}\ ?)? (?P<late_sign>[-+])?
    (?P<digits> {DIGITS} | ,\d+ ) \.? {_EXPONENT}? {PERCENT}? (?:\ ?{CURRENCY})?
    (?(open)\)) (?:\ ?{CURRENCY})?
    """,
    re.VERBOSE,
)
_GROUP_MARKS = re.compile(r"\{,\}|\\,|['_ ]")


def parse_number(text: str, *, decimal_comma: bool = False) -> Number | None:
    """The value of a text that is one number and no more, such as a cell.

    "(8)" is -8 and "12%" is 12. `decimal_comma` decides only what is ambiguous: "1,250", "1.250".
    """
    text = text.strip()
    match = len(text) <= _LONGEST and _IN_CELL.fullmatch(text.translate(SAME_WIDTH))
    if not match or (match["sign"] and match["late_sign"]):
        return None
    plain = ungrouped(match["digits"], decimal_comma)
    value = None if plain is None else _scaled(plain, int(match["exponent"] or 0))
    negative = match["open"] or "-" in (match["sign"], match["late_sign"])
    return -value if value and negative else value


def close(actual: Number, expected: Number, abs: float = 0, rel: float = 0) -> bool:
    """Whether they differ by at most `abs`, or `rel` times the expected value, or float noise."""
    if actual == expected:
        return True
    if any(isinstance(each, float) and not math.isfinite(each) for each in (actual, expected)):
        return False
    wanted = _exact(expected)
    size = max(wanted, -wanted)
    allowed = max(_exact(abs), _exact(rel) * size)
    gap = max(_exact(actual) - wanted, wanted - _exact(actual))
    if gap.denominator > 1:  # whole numbers carry no noise, however large
        allowed += min(size * _FLOAT_NOISE, Fraction(1, 1000))
    return gap <= allowed


def show_number(value: Number) -> str:
    """Without float noise or a needless ".0"."""
    return str(int(value)) if isinstance(value, int) else f"{value:.15g}"


def _exact(value: Number) -> Fraction:
    return Fraction(int(value)) if isinstance(value, int) else Fraction(repr(float(value)))


def ungrouped(digits: str, decimal_comma: bool) -> str | None:
    """With a decimal point and no grouping; None if the marks fit no convention."""
    if _GROUP_MARKS.search(digits):
        return _GROUP_MARKS.sub("", digits).replace(",", ".")
    english, continental = (",", "."), (".", ",")  # the group mark, and the decimal mark
    for group, point in [continental, english] if decimal_comma else [english, continental]:
        whole, _, decimals = digits.partition(point)
        grouped = rf"\d*|[1-9]\d{{0,2}}(\{group}\d{{3}})+|[1-9]\d?(,\d\d)+,\d{{3}}"
        if re.fullmatch(grouped, whole) and (decimals.isdecimal() or not decimals):
            return re.sub("[.,]", "", whole) + ("." + decimals if decimals else "")
    return None


def _scaled(plain: str, exponent: int) -> Number | None:
    if plain.isdecimal() and not exponent:
        return int(plain)
    value = float(f"{plain}e{exponent}")
    return value if math.isfinite(value) else None
