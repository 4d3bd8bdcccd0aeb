"""The spelling of objects and predicates, in any script."""

import re
import unicodedata
from functools import lru_cache

from embodiflow.errors import EmbodiflowError

MAX_NAME = 80

_NAME = re.compile(r"\w[\w.'&/+-]*")
_HALF_CHARACTER = re.compile(r"[\ud800-\udfff]")
_PUNCTUATION = str.maketrans("、،؛。।\u2019", ",,;..'")  # NFKC converts the full-width forms.
_JOINERS = "\u200c\u200d"  # Part of the spelling in Persian and in India's scripts.


def name(text: object) -> str:
    """An object's or predicate's one spelling: `Dish soap` is `dish_soap`."""
    if not (isinstance(text, str) and (spelled := _spelled(text))):
        raise EmbodiflowError(
            f"{text!r:.90} is not a name: use up to {MAX_NAME} letters, digits and spaces"
        )
    return spelled


@lru_cache(maxsize=2**14)
def _spelled(text: str) -> str | None:
    spelled = "_".join(plain(text).lower().split()).rstrip(".")
    letters = "".join(each for each in spelled if not _belongs_to_script(each))
    return spelled if len(spelled) <= MAX_NAME and _NAME.fullmatch(letters) else None


def _belongs_to_script(character: str) -> bool:
    """Vowel and tone marks, and a script's own punctuation, such as the dot in `ティー・カップ`."""
    kinds = ("Mn", "Mc", "Po", "Pd", "Ps", "Pe")
    return not character.isascii() and (
        unicodedata.category(character) in kinds or character in _JOINERS
    )


def plain(text: str) -> str:
    """With ASCII in the place of other scripts' commas, semicolons, brackets and full stops."""
    return unicodedata.normalize("NFKC", text).translate(_PUNCTUATION)


def whole_characters(text: str) -> str:
    """The text, if UTF-8 can hold it. JSON can also hold half of an emoji."""
    if half := _HALF_CHARACTER.search(text):
        raise EmbodiflowError(f"the text holds half of a character, {half[0]!r}; delete it")
    return text
