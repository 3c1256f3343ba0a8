"""Words and names as folder names, and back."""

import re
import unicodedata
from urllib.parse import unquote

from lipread.common.errors import WrongCallError
from lipread.common.words import tidy_word

MAX_WORD_LENGTH = 200
IGNORE_FOLDER = "_ignore"
_MAX_FOLDER_BYTES = 255
# Besides separators: what hides a folder, and what Windows refuses or takes for a device.
_UNSAFE = re.compile(
    r'[\x00-\x1f\x7f%/\\:*?"<>|]|^\.|[. ]$|'
    rf"^(?={IGNORE_FOLDER}$).|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).",
    re.IGNORECASE,
)


def checked_word(text: str) -> str:
    """`text`, tidied, if it can be a word, a phrase or a name."""
    if not isinstance(text, str) or not (word := tidy_word(text)):
        raise WrongCallError(f"a word or name must be text, and not empty: {text!r}")
    if len(word) > MAX_WORD_LENGTH:
        raise WrongCallError(f"a word or name may have {MAX_WORD_LENGTH} characters at most")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in word):
        raise WrongCallError(f"{word!r} holds a control character or bytes that are not UTF-8")
    return word


def to_folder_name(text: str) -> str:
    name = _UNSAFE.sub(lambda unsafe: f"%{ord(unsafe[0]):02X}", checked_word(text))
    if len(name.encode()) > _MAX_FOLDER_BYTES:
        raise WrongCallError(f"{text!r} is too long for a folder's name; shorten it")
    return name


def from_folder_name(name: str) -> str:
    return tidy_word(unquote(name))
