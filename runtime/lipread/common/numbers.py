"""Digits as words, and numbers in sentences."""

from lipread.common.words import word_key

DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
NUMBER = "{number}"
_MOST_DIGITS_AS_ONE = 3


def digit_of(text: str) -> str | None:
    """From 0 to 9, for a numeral of any script or a digit's English name."""
    key = word_key(text)
    if key in DIGITS:
        return str(DIGITS.index(key))
    return str(int(key)) if len(key) == 1 and key.isdecimal() else None


def spoken(number: str) -> str:
    """A voice would read a telephone number as millions, and drop its first zero."""
    is_amount = len(number) <= _MOST_DIGITS_AS_ONE and not number.startswith("0")
    return number if is_amount else " ".join(number)


def sentence(word: str, say: str | None, number: str | None = None) -> str:
    """What is spoken for a word. A number with no place in it comes last."""
    text = word if say is None else say
    if not (text and number):
        return text
    return (text if NUMBER in text else f"{text} {NUMBER}").replace(NUMBER, spoken(number))
