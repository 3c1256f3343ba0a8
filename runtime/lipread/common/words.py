"""When two spellings are one word, and how a user's text is shown."""

import unicodedata


def tidy_word(text: str) -> str:
    """One spelling for the same word, whether typed or taken from a macOS folder name."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def word_key(text: str) -> str:
    """Equal for all spellings of one word: case, spacing and Unicode form do not count."""
    return tidy_word(unicodedata.normalize("NFD", text).casefold())


def same_word(one: str, other: str) -> bool:
    return word_key(one) == word_key(other)


def printable(text: str) -> str:
    """A name or word, with nothing in it that a terminal would act on."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else ascii(c)[1:-1] for c in text)
