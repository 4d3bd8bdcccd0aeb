"""Cutting a text into the parts that an encoder reads at once. Only `Window.of` needs torch."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from embodiflow.errors import EmbodiflowError
from embodiflow.learning.templates import MARK, fill

USUAL_POSITIONS = 512  # For a model with relative positions, which states no limit.


class Window(NamedTuple):
    """What the model reads at once: at most `size` tokens, with the same ones around any text."""

    start: Sequence[int]
    end: Sequence[int]
    size: int

    @classmethod
    def of(cls, tokenizer: Any, model: Any, size: int | None = None) -> "Window":
        """`size` is the length that the model was trained for, if the tokenizer's is not."""
        from embodiflow.learning.architecture import positions
        from embodiflow.learning.backbones import PROBE

        marked = tokenizer(PROBE, return_special_tokens_mask=True)
        tokens, added = marked["input_ids"], marked["special_tokens_mask"]
        start, end = tokens[: added.index(0)], tokens[len(tokens) - added[::-1].index(0) :]
        most = positions(model) or max(size or 0, USUAL_POSITIONS)
        return cls(start, end, min(size or tokenizer.model_max_length, most))

    def as_chat(self, tokenizer: Any, system: str, options: dict[str, Any]) -> "Window":
        """With the text as a user's message."""
        turns = [{"role": "system", "content": system}, {"role": "user", "content": MARK}]
        before, _, after = fill(tokenizer, turns if system else turns[1:], **options).partition(
            MARK
        )
        start, end = (tokenizer.encode(part, add_special_tokens=False) for part in (before, after))
        return Window(start, end, self.size)

    def split(self, tokens: Sequence[int], prompt: int = 0) -> list[list[int]]:
        """As few windows as hold the text, of equal length. Each repeats the `prompt` tokens."""
        start, text = [*self.start, *tokens[:prompt]], tokens[prompt:]
        if (room := self.size - len(start) - len(self.end)) < 1:
            raise EmbodiflowError(f"the backbone reads {self.size} tokens, too few for any text")
        count = max(1, -(-len(text) // room))
        parts = (text[len(text) * n // count : len(text) * (n + 1) // count] for n in range(count))
        # A tokenizer can drop every character of a text, and a model cannot read nothing.
        return [[*start, *part, *self.end] or [0] for part in parts]
