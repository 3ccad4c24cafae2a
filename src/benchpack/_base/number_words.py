"""The words that go with numbers: multipliers, units, and numbers spelled out."""

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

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

# Each factor's words, and its signs in the scripts that put no space after them.
_MULTIPLIERS = {
    10: ("", "十십"),
    12: ("dozen", ""),
    100: ("hundred|सौ", "百백"),
    10**3: (
        "thousands?|tausend|tsd|mil|mila|duizend|tys|тыс|тысяч[аи]?|ribu|nghìn|ngàn"
        "|हज़ार|हजार|হাজার|[أا]لف|آلاف|هزار|אלף",
        "千천",
    ),
    10**4: ("", "万萬만"),
    10**5: ("lakhs?|lacs?|लाख|লাখ", ""),
    10**6: (
        "million(?:s|en)?|mio|mn|mln|mill[oó]n(?:es)?|milh(?:ão|ões)|milion[ei]|miljoen|milyon"
        "|млн|миллион(?:а|ов)?|juta|triệu|مليون|ملايين|میلیون|מיליון",
        "",
    ),
    10**7: ("crores?|करोड़|কোটি", ""),
    10**8: ("", "億亿억"),
    10**9: (
        "billions?|bn|milliard(?:s|en?)?|mrd|mld|bilh(?:ão|ões)|miliard[oi]|miljard|milyar|miliar"
        "|млрд|миллиард(?:а|ов)?|tỷ|مليار|میلیارد|מיליארד",
        "",
    ),
    10**12: ("trillions?|tn|billionen|bill(?:ón|ones)|трлн", "兆조"),
}
_WORDS = "|".join(words for words, _ in _MULTIPLIERS.values() if words)
_SIGNS = "".join(signs for _, signs in _MULTIPLIERS.values())
# 千克 is a kilogram, 百分点 a percentage point, and 조각 a piece.
_SIGN = rf"(?!千[克米瓦卡焦]|百分|조각|만큼)[{_SIGNS}]"
_WORD = rf"(?i:{_WORDS})\b"
_AMOUNT = r"\d{1,4}(?:,\d{3})?(?:\.\d{1,4})?"
# All that follows the first digits of "2 million", "1億2000万" or "3 lakh 50 thousand".
MULTIPLIED = rf"""
    \ ?{_SIGN} (?: (?:\ ?{_AMOUNT})?{_SIGN} ){{0,8}} (?:[零〇]?\d{{1,4}}(?!\d))?
  | [ -]?{_WORD} (?: \ (?:{_AMOUNT}\ )?{_WORD} ){{0,4}}
"""
_STEP = re.compile(rf"({_AMOUNT})|{_SIGN}|{_WORD}")
_HAN_DIGITS = str.maketrans("零〇一二两三四五六七八九", "001223456789")
# Only at a sentence's end, before a counter at most: these signs also begin ordinary words.
_IN_HAN = re.compile(
    r"(?:(?<!\w)|(?<=[是为為有共は]))[零〇一二两三四五六七八九十][零〇一二两三四五六七八九十百千万萬億亿]{0,20}+"
    r"(?=(?:[个個人元円天日年次本岁歳]|です){0,2}(?!\w))"
)

# Letters joined to digits make a name, as in 16xyz, unless they are a unit or an ordinal's ending.
UNIT = r"""(?:
    [kMGTcdmnµμp]?(?:m|g|s|[lL]|Hz|Wh?|V|Ah?|J|N|Pa|Ω|mol|cal|eV|bar) | [CFK] | [hdt] | [KMGTP]i?B
  | (?i: [kmgt]b(?:ps|it)? | [kmg]hz | kwh? | k[gm]s? | [cm]m | ml | kmh | [km]ph | rpm | fps | dpi
       | psi | ppm | bps? | db | px | pp | oz | ft | in | mi | ha | cc | sq(?:ft|m) | [ap]m
       | st | nd | rd | th | er | ème | º | ª | usd | eur | gbp | chf | jpy | cny | inr | kr
       | (?: lb | yd | gal | pt | pc | sec | min | hr | wk | mo | yr | deg | rad | second | minute
           | hour | day | week | month | year | degree | met(?:er|re) | lit(?:er|re) | gram | ton
           | mile | pound | dollar | euro | cent | byte | bit | unit | item | row | time | point )s?
       | inch(?:es)? | feet | yen | fold )
)(?![A-Za-z])"""


def multiplied(first: Fraction, rest: str) -> Fraction:
    """A multiplier takes in the smaller ones before it: 1億2千万 is 1億 + (2千)万."""
    terms = [(first, 1)]
    for step in _STEP.finditer(rest):
        if step[1]:
            terms.append((Fraction(step[1].replace(",", "")), 1))
            continue
        factor, taken = _factor(step[0]), []
        while terms and terms[-1][1] < factor:
            taken.append(terms.pop()[0])
        terms.append((sum(taken, Fraction(not taken)) * factor, factor))
    return sum((value for value, _ in terms), Fraction())


def spelled_out(text: str) -> Iterable[tuple[re.Match[str], int]]:
    """English words for 0 to 99, unless the text spells out anything harder; Chinese numerals."""
    lower = text.lower()
    counts_one = _ONE_AS_A_COUNT.search(lower)
    for match in () if _MORE_THAN_A_COUNT.search(lower) else _SPELLED.finditer(text):
        value = sum(NUMBER_WORDS[word.lower()] for word in match.groups() if word)
        if value != 1 or counts_one:
            yield match, value
    for match in _IN_HAN.finditer(text):
        digits = re.sub("^十", "1十", match[0].translate(_HAN_DIGITS))
        rest = digits.lstrip("0123456789")
        yield match, int(multiplied(Fraction(digits.removesuffix(rest)), rest))


@lru_cache(maxsize=256)
def _factor(name: str) -> int:
    return next(
        factor
        for factor, (words, signs) in _MULTIPLIERS.items()
        if name in signs or re.fullmatch(words, name, re.IGNORECASE)
    )
