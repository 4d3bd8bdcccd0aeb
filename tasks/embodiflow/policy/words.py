"""A state's description as the prior's tokens. It needs no torch."""

from collections.abc import Mapping, Sequence

from embodiflow.errors import EmbodiflowError
from embodiflow.learning.windows import Window


def windows_of(text: str, words: Mapping[str, Sequence[int]], window: Window) -> list[list[int]]:
    """There is one window, unless the backbone's context is very short."""
    try:
        return window.split([token for word in text.split() for token in words[word]])
    except KeyError as error:
        raise EmbodiflowError(f"{error} is not a word of a state's description") from None
