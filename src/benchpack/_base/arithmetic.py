"""The value of an arithmetic expression, in LaTeX or plain signs, with bounded work.

math-verify 0.9 does this with SymPy, but stops long sums by an alarm signal, which fails off the
main thread and ties a verdict to the machine's speed. It reads "16xyz" as 16 and "2½" as 2. As an
extra, it would also make verdicts depend on what is installed.
"""

import math
import re
import unicodedata
from fractions import Fraction

LONGEST = 300  # characters
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
VULGAR = rf"(?:[¼-¾⅐-⅞]|[{RAISED}]{{1,3}}/[₀-₉]{{1,3}})"
_MOST_BITS = 1000  # of a numerator or denominator, so that every value fits a float
_ROOTS = {"√": 2, "∛": 3, "∜": 4}
_CLOSER = {"(": ")", "{": "}", "[": "]"}
_RESPELLED = [
    (re.compile(pattern), plain)
    for pattern, plain in [
        (r"(?<=\d)(?:\{,\}|,\\!|\\,|,)(?=\d{3}(?!\d))", ""),
        (r"(?<=\d)\{,\}(?=\d)", "."),
        (r"\\(?:left|right|displaystyle|[,;:! ])|~", " "),
        (r"\\[dtc]?frac", "F"),
        (r"F *(\d) *(\d|(?=\{))", r"F{\1}\2"),
        (r"\*\*", "^"),
        (" squared", "^2"),
        (" cubed", "^3"),
        (" factorial", "!"),
        (r"\\times|\\cdot|[×·⋅]", "*"),
        (r"\\div|÷", "/"),
        (r"\\?sqrt", "√"),
        (r"\\?cbrt", "∛"),
        (r"\\?pi", "π"),
        (r"(?<![\d.^/])(\d+) *F\{(\d+)\} *\{?(\d+)\}?", r"\1 \2/\3"),
    ]
]
_TOKEN = re.compile(r"(?<![\^/])\d+ +\d+/\d+(?![\d.^])|\d+(?:\.\d+)?|\.\d+|\S")


def evaluate(text: str) -> Fraction | None:
    """None for a variable, an unknown sign, no real value, or a value too large or too small."""
    if len(text) > LONGEST:
        return None
    text = re.sub(VULGAR, lambda match: " " + _lowered(match[0]), text)
    text = re.sub(f"[⁺⁻]?[{RAISED}]+", lambda match: f"^({_lowered(match[0])})", text)
    for pattern, plain in _RESPELLED:
        text = pattern.sub(plain, text)
    try:
        return _Expression(_TOKEN.findall(text)).whole()
    except (ValueError, ArithmeticError, RecursionError):
        return None


def _lowered(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("⁄", "/").replace("−", "-")


class _Expression:
    """Recursive descent. Raises ValueError at what it cannot read."""

    def __init__(self, tokens: list[str]) -> None:
        self._left = ["", *reversed(tokens)]

    def whole(self) -> Fraction:
        value = self._sum()
        if self._left != [""]:
            raise ValueError
        return value

    def _take(self, *wanted: str) -> str:
        return self._left.pop() if self._left[-1] in wanted else ""

    def _sum(self) -> Fraction:
        value = self._product()
        while sign := self._take("+", "-"):
            value = _bounded(value + self._product() * (1 if sign == "+" else -1))
        return value

    def _product(self) -> Fraction:
        value = self._signed()
        while True:
            if self._take("/"):
                value = _bounded(value / self._signed())
            elif self._take("*") or self._left[-1] in ("(", "F", "π", *_ROOTS):
                value = _bounded(value * self._signed())
            else:
                return value

    def _signed(self) -> Fraction:
        if sign := self._take("+", "-"):
            return self._signed() * (1 if sign == "+" else -1)
        value = self._operand()
        if self._take("!"):
            if value.denominator > 1 or value > 170:
                raise ValueError
            value = Fraction(math.factorial(int(value)))
        return _bounded(_power(value, self._signed()) if self._take("^") else value)

    def _operand(self) -> Fraction:
        token = self._left.pop()
        if token in _CLOSER:
            value = self._sum()
            if not self._take(_CLOSER[token]):
                raise ValueError
            return value
        if token == "F":
            return self._operand() / self._operand()
        if token in _ROOTS:
            degree = self._operand() if self._left[-1] == "[" else Fraction(_ROOTS[token])
            return _power(self._operand(), 1 / degree)
        if token == "π":
            return Fraction(math.pi)
        first, *share = map(Fraction, token.split())
        if share and share[0] >= 1:  # "2 3/2" may be a product or a mixed number
            raise ValueError
        return first + sum(share)


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator == 1 and _bits(base) * abs(exponent) <= 2 * _MOST_BITS:
        return base ** int(exponent)
    if base < 0 and exponent.denominator % 2:
        return _power(-base, exponent) * (-1 if exponent.numerator % 2 else 1)
    value = math.pow(base, exponent)
    if base and not value:
        raise OverflowError
    return Fraction(f"{value:.15g}")  # so that the cube root of 1000 is 10


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _bounded(value: Fraction) -> Fraction:
    if _bits(value) > _MOST_BITS:
        raise OverflowError
    return value
