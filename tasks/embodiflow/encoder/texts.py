"""How a text looks to the instruction encoder. It needs no torch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from embodiflow.errors import EmbodiflowError
from embodiflow.learning.windows import Window

MAX_CHARACTERS = 10_000


@dataclass(frozen=True)
class TextFormat:
    window: Window
    prompt: str  # It comes before every text.
    lower_case: bool

    def windows(self, tokenizer: Any, texts: Sequence[str]) -> list[list[list[int]]]:
        """Each text's windows, of which a long one has several."""
        for text in texts:
            if not text.strip() or len(text) > MAX_CHARACTERS:
                raise EmbodiflowError(
                    f"a text has {len(text.strip())} characters; it needs 1 to {MAX_CHARACTERS}"
                )
        prompt, *sequences = self._tokens(tokenizer, ["", *texts])
        return [self.window.split(tokens, len(prompt)) for tokens in sequences]

    def prompt_length(self, tokenizer: Any) -> int:
        """The tokens of a window up to the end of the prompt, or 0 if there is no prompt."""
        [prompt] = self._tokens(tokenizer, [""])
        return len(self.window.start) + len(prompt) if prompt else 0

    def _tokens(self, tokenizer: Any, texts: Sequence[str]) -> list[list[int]]:
        whole = [self.prompt + text for text in texts]
        return tokenizer(
            [text.lower() for text in whole] if self.lower_case else whole,
            add_special_tokens=False,
            split_special_tokens=True,
            return_attention_mask=False,
            return_token_type_ids=False,
        )["input_ids"]


def each_once(
    embed: Callable[[list[str]], np.ndarray], texts: Sequence[str], size: int
) -> np.ndarray:
    """A vector of that size for each text. One that is repeated is computed once."""
    if not texts:
        return np.zeros((0, size), np.float32)
    rows: dict[str, int] = {}
    order = [rows.setdefault(text, len(rows)) for text in texts]
    return embed(list(rows))[order]
