"""A saved tokenizer, without transformers."""

from collections.abc import Sequence
from pathlib import Path

import tokenizers

FILE = "tokenizer.json"


class Tokenizer:
    """The part of transformers' interface that the models use, with the same results."""

    def __init__(self, folder: Path) -> None:
        self._inner = tokenizers.Tokenizer.from_file(str(folder / FILE))
        self._inner.no_padding()
        self._inner.no_truncation()

    def encode(
        self, text: str, add_special_tokens: bool = True, split_special_tokens: bool = False
    ) -> list[int]:
        self._inner.encode_special_tokens = split_special_tokens
        return self._inner.encode(text, add_special_tokens=add_special_tokens).ids

    def __call__(
        self, texts: list[str], add_special_tokens: bool, split_special_tokens: bool, **_: object
    ) -> dict[str, list[list[int]]]:
        options = add_special_tokens, split_special_tokens
        return {"input_ids": [self.encode(text, *options) for text in texts]}

    def decode(self, tokens: Sequence[int], skip_special_tokens: bool, **_: object) -> str:
        return str(self._inner.decode(list(tokens), skip_special_tokens))
