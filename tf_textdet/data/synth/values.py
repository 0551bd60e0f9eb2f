"""Numbers, prices, dates, codes and addresses, generated from format patterns.

In a pattern, `0` is any digit, `9` a nonzero digit, `~` an integer of 1 to 3 digits, `^` a sign,
`A` a capital letter and `*` a lowercase word. Other characters are literal.
"""

import string
from random import Random

VALUE_PATTERNS = {
    "digit": ["0"],
    "integer": "~ ~ 90 900 9000 90000 000000 0000000000 (~) ~. #~".split(),
    "decimal": "0.0 0.00 ~.0 ~.00 0.000 ~.0000 .00 ~,00 0.00e^9 (~.00)".split(),
    "signed": "^0.00 ^~.00 ^~.0 ^~ ^0.000 -0.00 ^0.0% \u2212~.0 ^9,000.00".split(),
    "range": "0.0-0.0 0.0-0.0 ~-~ 0.00-0.00 0.0\u20130.0 90\u201390 0.0\u00b10.0 ~/~ <0.00".split(),
    "grouped": (
        "~,000 ~,000,000 9,000,000,000 ~,000.00 ~,000,000.00 ~.000,00 ~.000.000 ~'000.00"
    ).split(),
    "percentage": "~% 0.0% 90.0% 90.00% (90%)".split(),
    "price": "$0.00 $~.00 ~.00 $~,000 $~,000.00 \u00a3~.00 \u20ac~,00 -$~.00 ~.00- $~".split(),
    "date": "00/00/00 00/00/9000 9000-00-00 00.00.9000 9/90/00 90-AAA-00 00/00".split(),
    "time": "00:00 9:00 00:00:00 9:00pm 9:00-90:00 0:00.00".split(),
    "unit": "~mm ~kg 0.0g ~ml ~\u00b0C 0.0V ~x~ ~km/h 9x ~MB".split(),
    "code": "A00 9A A9 AA-0000 AAA000 A0A0A0 00-000-00 AA00/000 No.~ v0.0.90 ~.~.~.~".split(),
    "phone": ["000-0000", "000-000-0000", "(000) 000-0000", "+9-000-000-0000", "000.000.0000"],
    "address": "www.*.com *@*.com *.*@*.org https://*.org/* *.net *_*.pdf /*/*".split(),
}
_ALPHABETS = {"0": string.digits, "9": string.digits[1:], "^": "+--", "A": string.ascii_uppercase}


def sample_pattern(random: Random, *kinds: str) -> str:
    """Return a pattern from one of `kinds`, which default to all keys of `VALUE_PATTERNS`."""
    return random.choice(VALUE_PATTERNS[random.choice(kinds or list(VALUE_PATTERNS))])


def _expand_symbol(symbol: str, random: Random) -> str:
    if symbol == "~":
        return str(int(10 ** random.uniform(0, 3)))
    if symbol == "*":
        syllable_count = random.randint(1, 3)
        groups = ("bcdfghjklmnprstvwy", "aeiou", "lnrstaeo") * syllable_count
        return "".join(map(random.choice, groups))
    return random.choice(_ALPHABETS[symbol]) if symbol in _ALPHABETS else symbol


def generate_value(pattern: str, random: Random) -> str:
    """Return a random string that matches `pattern`."""
    return "".join(_expand_symbol(symbol, random) for symbol in pattern)
