"""Numbers as people write them, in prose and in cells, and whether two are close enough."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

Number = int | float

_LONGEST = 300  # characters; a longer run of digits is an id, and would overflow a float
_FLOAT_NOISE = Fraction(1, 10**12)
_SAME_WIDTH = str.maketrans("−–‐‑‒－．％٫\u00a0\u202f\u2009\u2007’", "------.%.    '")
_SIGN = r"[$€£¥₹₩₽₺฿¢]"
_CODE = r"(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|MXN|kr|zł|Rs\.?)"
_CURRENCY = rf"(?:(?:US|[ACR]|\\)?{_SIGN}|{_CODE})"
_SCALES = {"thousand": 3, "million": 6, "billion": 9, "trillion": 12}
_SCALES |= {"k": 3, "K": 3, "M": 6, "B": 9, "bn": 9}
_DIGITS = r"""
    [1-9]\d{0,2} (?: (?:\{,\}|\\,|['_]) \d{3} )+ (?:[.,]\d+)? (?!\d)
  | [1-9]\d{0,2} (?:\ \d{3})+ (?:[.,]\d+)? (?!\d)
  | \d+ (?:[.,]\d+)*
  | (?<![\w.)\]]) \.\d+
"""
_EXPONENT = r"(?: (?:[eE] | \ ?(?:[x×*]|\\times)\ ?10\^\{?) (?P<exponent>[-+]?\d{1,3}) (?!\d) \}? )"
_PERCENT = r"(?P<percent> \ ?\\?% | \ per\ ?cent\b )"
_IN_PROSE = re.compile(
    rf"""
    (?P<minus> (?<![0-9A-Za-zÀ-ӿ%°)\]-]) (?<!\d{_SIGN}) - | \b(?:[Mm]inus|[Nn]egative)\ )?
    (?: {_CURRENCY}\ ?(?P<late_minus>(?<!\d{_SIGN})(?<!\d\ {_SIGN})-)? )?
    (?: (?<![\w/]) (?P<over>\d{{1,9}})/(?P<under>[1-9]\d{{0,8}}) (?![\w/]|[.,]\d)
      | (?P<digits> {_DIGITS} ) {_EXPONENT}? )
    (?: {_PERCENT} | (?P<scale> \ (?i:thousand|million|billion|trillion) | [kKMB] | bn )\b )?
    """,
    re.VERBOSE,
)
_IN_CELL = re.compile(
    rf"""
    (?P<sign>[-+])?\ ?(?:{_CURRENCY}\ ?)? (?P<open>\()? (?:{_CURRENCY}\ ?)? (?P<late_sign>[-+])?
    (?P<digits> {_DIGITS} | ,\d+ ) \.? {_EXPONENT}? {_PERCENT}? (?:\ ?{_CURRENCY})?
    (?(open)\)) (?:\ ?{_CURRENCY})?
    """,
    re.VERBOSE,
)
_GROUP_MARKS = re.compile(r"\{,\}|\\,|['_ ]")
_LEADS_TO_AMOUNT = re.compile(r"(^|[:=]|\b(is|was|of))[\s*]*\($")

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_SMALL += " fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL.split())}
NUMBER_WORDS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
_SPELLED = re.compile(
    rf"\b({_TENS.replace(' ', '|')})(?:[ -]({'|'.join(_SMALL.split()[1:10])}))?\b"
    rf"|\b({_SMALL.replace(' ', '|')})\b",
    re.IGNORECASE | re.ASCII,
)
_MORE_THAN_A_COUNT = re.compile(
    r"\b(hundred|thousand|[mb]illion|dozen|half|third|quarter|point|minus|negative)s?\b"
)
_ONE_AS_A_COUNT = re.compile(r"(^\W*|\b(is|was|only|just|exactly)\W+)one\b(?! (of|moment|sec))")


@dataclass(frozen=True, slots=True)
class Found:
    """A number in a text. `readings` are all that it may mean, the plainest first."""

    text: str
    start: int
    end: int
    readings: tuple[Number, ...]

    @property
    def value(self) -> Number:
        return self.readings[0]


def parse_number(text: str, *, decimal_comma: bool = False) -> Number | None:
    """The value of a text that is one number and no more, such as a cell.

    "(8)" is -8 and "12%" is 12. `decimal_comma` decides only what is ambiguous: "1,250", "1.250".
    """
    text = text.strip()
    match = len(text) <= _LONGEST and _IN_CELL.fullmatch(text.translate(_SAME_WIDTH))
    if not match or (match["sign"] and match["late_sign"]):
        return None
    plain = _plain(match["digits"], decimal_comma)
    value = None if plain is None else _scaled(plain, int(match["exponent"] or 0))
    negative = match["open"] or "-" in (match["sign"], match["late_sign"])
    return -value if value and negative else value


def find_numbers(text: str) -> list[Found]:
    """The numbers in prose, in order. Digits within a name (Q3, v1.2) are not one."""
    same = text.translate(_SAME_WIDTH)
    found: list[Found] = []
    for match in _IN_PROSE.finditer(same):
        start, end = match.span()
        before = same[start - 1] if start else " "
        in_name = before.isascii() and before.isalpha() and start == match.start("digits")
        if end - start > _LONGEST or (in_name and not _times_sign(same, start - 1)):
            continue
        if match["over"]:
            share = int(match["over"]) / int(match["under"]) * (-1 if match["minus"] else 1)
            found.append(Found(text[start:end], start, end, (share,)))
        elif (plain := _plain(match["digits"], False)) is None:
            found += _listed(match)
        elif readings := _readings(match, plain):
            found.append(Found(text[start:end], start, end, readings))
    return found


def find_spelled(text: str) -> list[Found]:
    """English words for 0 to 99. Empty if the text also spells out anything harder to read."""
    lower = text.lower()
    if _MORE_THAN_A_COUNT.search(lower):
        return []
    found = [
        Found(m[0], *m.span(), (sum(NUMBER_WORDS[word.lower()] for word in m.groups() if word),))
        for m in _SPELLED.finditer(text)
    ]
    return found if _ONE_AS_A_COUNT.search(lower) else [f for f in found if f.value != 1]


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


def _times_sign(text: str, index: int) -> bool:
    return text[index] == "x" and text[index - 1 : index].isdecimal()


def _plain(digits: str, decimal_comma: bool) -> str | None:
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


def _readings(match: re.Match[str], plain: str) -> tuple[Number, ...]:
    exponent = int(match["exponent"] or 0)
    exponents = [exponent]
    if match["percent"]:
        exponents.append(exponent - 2)
    elif scale := (match["scale"] or "").strip():
        # A letter may be a unit instead, as in 300K.
        scaled = exponent + _SCALES[scale if len(scale) < 3 else scale.lower()]
        exponents = [scaled, exponent] if len(scale) == 1 else [scaled]
    values = [value for each in exponents if (value := _scaled(plain, each)) is not None]
    text, (start, end) = match.string, match.span()
    if match["minus"] or match["late_minus"]:
        # "10 minus 8" is a subtraction.
        spelled_out = match["minus"] not in (None, "-")
        subtracts = spelled_out and text[max(start - 2, 0) : start][:1].isdigit()
        return tuple(value if subtracts or not value else -value for value in values)
    # Brackets mark a loss only where an amount is due; elsewhere they hold an aside.
    if text[end : end + 1] == ")" and _LEADS_TO_AMOUNT.search(text[max(start - 40, 0) : start]):
        return (*(-value for value in values), *values)
    return tuple(values)


def _listed(match: re.Match[str]) -> list[Found]:
    """The numbers of "1,2,3" or "1.5,2.5". A version or a dotted date holds none."""
    found = []
    for part in re.finditer(r"[^,]+", match["digits"]):
        if part[0].count(".") < 2 and (value := _scaled(part[0], 0)) is not None:
            start = match.start("digits") + part.start()
            negative = match["minus"] and not part.start()
            found.append(
                Found(part[0], start, start + len(part[0]), (-value if negative else value,))
            )
    return found
