"""How a conversation looks to a model, with or without a chat template."""

from typing import Any, NamedTuple

from embodiflow.errors import EmbodiflowError
from embodiflow.learning.templates import MARK, Messages, fill
from embodiflow.lm.tree import Tokens


class Frame(NamedTuple):
    """The rendered text on either side of a user's request, and the token that ends the reply."""

    before: str
    after: str
    end: int


def encode(tokenizer: Any, text: str, control: bool = False) -> Tokens:
    """`text` as it is spelled after other text. "<|im_end|>" stays text unless it is `control`.

    On its own, SentencePiece would put a space before it.
    """

    def tokens(text: str) -> Tokens:
        options = {"add_special_tokens": False, "split_special_tokens": not control}
        return tuple(tokenizer.encode(text, **options))

    for lead in ("\n", "a"):
        first, both = tokens(lead), tokens(lead + text)
        if both[: len(first)] == first:
            return both[len(first) :]
    return tokens(text)


def shortened(tokens: Tokens, size: int) -> Tokens:
    """At most `size` tokens: the beginning and the end, without the middle."""
    if len(tokens) <= size:
        return tokens
    return tokens[: size - size // 2] + tokens[len(tokens) - size // 2 :]


class Template:
    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer

    def render(self, messages: Messages, reply: bool = True) -> str:
        """The conversation as text. With `reply`, it ends where the assistant is to speak."""
        if not self.tokenizer.chat_template:
            turns = "".join(f"{turn['role'].title()}: {turn['content']}\n" for turn in messages)
            return self._opening() + turns + "Assistant:" * reply
        first, *rest = messages
        if first["role"] == "system" and not self._has_system_role():
            joined = {"role": "user", "content": f"{first['content']}\n\n{rest[0]['content']}"}
            messages = [joined, *rest[1:]]
        return fill(self.tokenizer, messages, add_generation_prompt=reply, enable_thinking=False)

    def frame(self, system: str) -> Frame:
        messages = [{"role": "system", "content": system}, {"role": "user", "content": MARK}]
        parts = self.render(messages if system else messages[1:]).split(MARK)
        if len(parts) != 2:
            raise EmbodiflowError("the backbone's chat template does not show a request just once")
        # An answer's first word brings its own space.
        return Frame(parts[0], parts[1].rstrip(" "), self.end())

    def end(self) -> int:
        """The token that ends the assistant's turn, which need not be the end of the text."""
        tokenizer = self.tokenizer
        turns = [{"role": "user", "content": "?"}, {"role": "assistant", "content": MARK}]
        closing = encode(tokenizer, self.render(turns, reply=False).partition(MARK)[2], True)
        added = tokenizer.added_tokens_decoder
        marks = [t for t in closing if t in added and t != tokenizer.unk_token_id]
        marks = [t for t in marks if added[t].content.strip()]
        for token in (*marks, tokenizer.eos_token_id, tokenizer.sep_token_id, *closing):
            if token is not None:
                return int(token)
        raise EmbodiflowError("the backbone's tokenizer has no token with which to end an answer")

    def control_tokens(self) -> Tokens:
        before, after, end = self.frame("?")
        return (*encode(self.tokenizer, before + after, control=True), end)

    def _opening(self) -> str:
        """The BOS token, if the tokenizer starts a text with one."""
        starts = self.tokenizer.encode("a")[:1] == [self.tokenizer.bos_token_id]
        return self.tokenizer.bos_token if starts else ""

    def _has_system_role(self) -> bool:
        """A template without one refuses the message, or leaves it out."""
        turns = [{"role": "system", "content": MARK}, {"role": "user", "content": "?"}]
        try:
            return MARK in fill(self.tokenizer, turns)
        except EmbodiflowError:
            return False
